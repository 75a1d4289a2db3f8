import { signal } from "@preact/signals";
import type { CharacterState, InputState, LayerState } from "mocapd";
import type { Session } from "./session.js";
import type { Show } from "./show.js";
import { coalesce, ignore } from "./tasks.js";

/** The stage's live inputs, and who performs whom. */
export class Inputs {
  readonly list = signal<readonly InputState[]>([]);

  constructor(
    private readonly session: Session,
    private readonly show: Show,
  ) {
    const refresh = () => void this.#refresh().catch(ignore);
    session.whenBack(refresh);
    session.control.on("input", refresh);
    // No event tells of a rate or a refusal. Inputs come and go only with a restart.
    session.status.subscribe(() => this.list.peek().length > 0 && refresh());
  }

  /** A layer that the character has for this input keeps its mask. */
  takeOver(character: CharacterState, input: InputState): void {
    const layer = layerFor(character, input)?.name;
    const mask = input.type === "live_link_face" ? "face" : "body";
    const source =
      layer === undefined
        ? ({ layer: freeLayerName(character, input.name), input: input.name, mask } as const)
        : { layer };
    this.show.command((call) => call("layer.set", { character: character.name, weight: 1, ...source }));
  }

  /** The layer stays, with no weight, so that its settings are there for the next time. */
  handBack(character: CharacterState, input: InputState): void {
    const calls = (character.layers ?? [])
      .filter((layer) => layer.input === input.name)
      .map(
        ({ name }) => ({ method: "layer.set", params: { character: character.name, layer: name, weight: 0 } }) as const,
      );
    this.show.command((call) => call("transaction.apply", { calls }));
  }

  readonly #refresh = coalesce(async () => {
    this.list.value = (await this.session.call("input.list")).inputs;
  });
}

export function performs(input: InputState, { layers = [] }: CharacterState): boolean {
  return layers.some((layer) => layer.input === input.name && layer.weight > 0);
}

/** `wanted`, with a number after it if the character has a layer of that name. */
export function freeLayerName(character: CharacterState | undefined, wanted: string): string {
  let name = wanted;
  for (let number = 2; character?.layers?.some((layer) => layer.name === name); ++number) name = `${wanted} ${number}`;
  return name;
}

function layerFor({ layers = [] }: CharacterState, input: InputState): LayerState | undefined {
  return layers.find((layer) => layer.input === input.name);
}
