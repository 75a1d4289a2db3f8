import type { AimOptions, AimPart, InputState, LayerOptions } from "./layers.js";
import type { CharacterOptions } from "./stage.generated.js";
import type {
  AddedFile,
  CharacterState,
  ClipInfo,
  ClipSummary,
  Cue,
  CueState,
  EditOp,
  Item,
  ItemName,
  Place,
  Playlist,
  PlaylistOptions,
  PlaylistPath,
  ServerStatus,
  ShowClock,
  ShowState,
  Snapshot,
  SubscriberState,
} from "./stage.js";
import type { GroundPoint, WalkOptions, WanderOptions } from "./steering.js";

export interface ChangeResult {
  tick: number;
  scheduled?: number;
  late_ticks?: number;
  dry_run?: boolean;
  dropped?: number[];
  saved?: boolean;
  /** In a show, if cues have left an edit fitting only one of the two. */
  only?: "opening" | "present";
}

interface Query<Params, Result> {
  params: Params;
  result: Result;
}

type Change<Params, Result = object> = Query<Params & { at_tick?: number; dry_run?: boolean }, Result & ChangeResult>;
type Edit<Params> = Change<Who & Params & { if_revision?: number }, { revision: number; ids: number[] }>;
/** Unlike an interface, this can be passed where a `Record<string, unknown>` is wanted. */
type Fields<Interface> = { [Name in keyof Interface]: Interface[Name] };
type None = Record<string, never>;
type Cuts = { items?: Item[]; clip?: string; sequence_text?: string } & PlaylistOptions;
type Cut = ({ item: ItemName } | Pick<Item, "clip" | "in" | "out" | "speed" | "mirror">) & { blend?: number };

interface Who {
  character?: string;
}

/** The parameters and result of each method. It is an interface, so a program can add those of a later server. */
export interface Methods {
  "server.hello": Query<{ token?: string }, { name: string; version: string; run_id: string }>;
  "server.status": Query<None, ServerStatus>;
  "subscriber.list": Query<None, { subscribers: SubscriberState[] }>;
  "rpc.discover": Query<None, { methods: { name: string }[] }>;
  "clip.list": Query<None, { clips: ClipSummary[]; skipped: { file: string; error: string }[]; pending?: string[] }>;
  "clip.info": Query<{ clip: string; ranges?: boolean }, ClipInfo>;
  "clip.reload": Query<
    { clip?: string },
    { added: string[]; changed: string[]; removed: string[]; failed: { clip: string; error: string }[] }
  >;
  /** `data` is a piece of the file in base64. Until the piece without `more`, the result has only `bytes`. */
  "clip.add": Query<
    { name: string; data: string; size?: number; more?: boolean; replace?: boolean },
    Pick<AddedFile, "bytes"> & Partial<AddedFile>
  >;
  "character.list": Query<None, { characters: CharacterState[] }>;
  "character.create": Change<
    { character: string; playlist?: Cuts } & Fields<CharacterOptions>,
    { id: number; revision: number; characters?: string[] }
  >;
  "character.remove": Change<Required<Who>>;
  "character.set": Change<Who & { gait: string }>;
  "character.place": Change<Who & Place>;
  "playlist.get": Query<Who, Playlist>;
  "playlist.path": Query<Who, PlaylistPath>;
  "playlist.set": Edit<Cuts>;
  "playlist.edit": Edit<{ ops: EditOp[] } & PlaylistOptions>;
  "playlist.save": Query<Who & { name: string }, { name: string; revision: number }>;
  "playlist.load": Edit<{ name: string }>;
  "playlist.list": Query<None, { playlists: string[] }>;
  "transport.play": Change<Who>;
  "transport.pause": Change<Who>;
  "transport.stop": Change<Who>;
  "transport.seek": Change<Who & { time: number }>;
  "transport.set": Change<Who & { speed: number }>;
  "transport.step": Change<Who & { ticks?: number }>;
  "transport.next": Change<Who & { when?: "now" | "end" }>;
  "transport.cut": Change<Who & Cut, { item?: number }>;
  "transport.pose": Change<Who & { pose: "rest" | "t_pose" | "none" }>;
  "steer.to": Change<Who & GroundPoint & WalkOptions, { duration: number }>;
  "steer.move": Query<Who & { vx: number; vz: number }, { tick: number }>;
  "steer.release": Change<Who>;
  "wander.set": Change<Who & WanderOptions>;
  "wander.remove": Change<Who>;
  "layer.set": Change<Who & { layer: string } & LayerOptions>;
  "layer.remove": Change<Who & { layer: string; fade?: number }>;
  "aim.set": Change<Who & AimOptions>;
  "aim.remove": Change<Who & { part: AimPart; fade?: number }>;
  "target.set": Query<{ target: string; x: number; y: number; z: number }, { tick: number }>;
  "input.list": Query<None, { inputs: InputState[] }>;
  "transaction.apply": Change<{ calls: Call[] }, { results: object[] }>;
  "schedule.list": Query<None, { changes: { id: number; tick: number; method: string; params: object }[] }>;
  "schedule.cancel": Query<{ id: number }, object>;
  "show.get": Query<None, ShowState & { cues: CueState[] }>;
  "show.play": Change<object, ShowClock>;
  "show.pause": Change<object, ShowClock>;
  "show.stop": Change<object, ShowClock>;
  "show.seek": Change<{ time: number | string }, ShowClock>;
  "show.step": Change<{ ticks?: number }, ShowClock>;
  "show.go": Change<object, ShowClock & { cue: string; error?: string }>;
  "show.goto": Change<{ cue: string }, ShowClock>;
  "show.set": Change<{ cues?: Cue[]; speed?: number; chase?: boolean }, ShowClock>;
  "stage.export": Query<{ folder?: string }, { stage: object; left_out: string[]; broken_cues: string[] }>;
  "record.start": Query<Who & { name?: string; overwrite?: boolean; at_tick?: number }, { name: string; tick: number }>;
  "record.stop": Query<Who & { at_tick?: number }, { name: string; frames: number; tick: number }>;
  "record.discard": Query<Who, { name: string; frames: number }>;
  "text.decode": Query<{ base64: string }, { text: string }>;
  "events.subscribe": Query<None, Snapshot>;
  "events.unsubscribe": Query<None, object>;
}

export type Method = keyof Methods;
export type Params<M extends Method> = Methods[M]["params"];
export type Result<M extends Method> = Methods[M]["result"];
export type Call = { [M in Method]: { method: M; params?: Params<M> } }[Method];
