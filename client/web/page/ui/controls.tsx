import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Icon, type IconName } from "./icons.js";
import { clamp } from "./pointer.js";

interface ButtonProps {
  label: string;
  icon?: IconName;
  /** The label is only read out, and shown as a tip. */
  iconOnly?: boolean;
  hint?: string;
  pressed?: boolean;
  disabled?: boolean;
  primary?: boolean;
  onClick: () => void;
}

/** One that is disabled keeps the focus, so that the last Undo does not throw a keyboard user out of the toolbar. */
export function Button({ label, icon, iconOnly, hint, pressed, disabled, primary, onClick }: ButtonProps) {
  return (
    <button
      type="button"
      class={classes({ primary, square: iconOnly })}
      aria-label={label}
      aria-pressed={pressed}
      aria-disabled={disabled}
      title={hint ?? (iconOnly ? label : undefined)}
      onClick={disabled ? undefined : onClick}
    >
      {icon && <Icon name={icon} />}
      {!iconOnly && <span>{label}</span>}
    </button>
  );
}

interface TransportProps {
  /** Completes the buttons' names, as in "Play the clip". */
  subject: string;
  playing: boolean;
  transport: { togglePlay(): void; step(count: number): void };
}

export function TransportButtons({ subject, playing, transport }: TransportProps) {
  const verb = playing ? "Pause" : "Play";
  return (
    <div class="group">
      <Button
        iconOnly
        icon="back"
        label={`Step ${subject} back`}
        hint="Step back (←)"
        onClick={() => transport.step(-1)}
      />
      <Button
        iconOnly
        icon={playing ? "pause" : "play"}
        label={`${verb} ${subject}`}
        hint={`${verb} ${subject} (Space)`}
        onClick={() => transport.togglePlay()}
      />
      <Button
        iconOnly
        icon="forward"
        label={`Step ${subject} on`}
        hint="Step on (→)"
        onClick={() => transport.step(1)}
      />
    </div>
  );
}

export function classes(names: Record<string, unknown>): string {
  return Object.keys(names)
    .filter((name) => names[name])
    .join(" ");
}

/** The row of a list that a key selects, if it selects any. It consumes the key. */
export function rowForKey(event: KeyboardEvent, selected: number, count: number): number | undefined {
  const rows: Partial<Record<string, number>> = { ArrowDown: selected + 1, ArrowUp: selected - 1, Home: 0, End: count };
  const row = rows[event.key];
  if (row === undefined || count === 0 || event.shiftKey) return undefined;
  event.preventDefault();
  return clamp(row, 0, count - 1);
}

interface ListProps<Row> {
  label: string;
  rows: readonly Row[];
  /** -1 for none. */
  selected: number;
  /** A row to bring into view whenever it is another one, as the selected row is. */
  revealed?: number;
  onSelect: (row: Row, index: number) => void;
  /** Makes it a tree. A root has level 1. */
  levelOf?: (index: number) => number;
  children: (row: Row) => ComponentChildren;
}

/** One stop for Tab, within which the arrows select. */
export function List<Row>({ label, rows, selected, revealed = -1, onSelect, levelOf, children }: ListProps<Row>) {
  const id = useId();
  const list = useRef<HTMLUListElement>(null);
  const reveal = (index: number) => {
    const [box, row] = [list.current, list.current?.children.item(index)];
    if (!box || !(row instanceof HTMLElement)) return;
    // Not `scrollIntoView`, which would scroll the page away from the view that was clicked.
    box.scrollTop = clamp(box.scrollTop, row.offsetTop + row.offsetHeight - box.clientHeight, row.offsetTop);
  };
  useLayoutEffect(() => reveal(selected), [selected]);
  useLayoutEffect(() => reveal(revealed), [revealed]);
  return (
    <ul
      ref={list}
      class="list"
      role={levelOf ? "tree" : "listbox"}
      aria-label={label}
      aria-activedescendant={selected < 0 ? undefined : `${id}-${selected}`}
      tabIndex={0}
      onKeyDown={(event) => {
        const index = rowForKey(event, selected, rows.length);
        if (index !== undefined) onSelect(rows[index], index);
      }}
    >
      {rows.map((row, index) => (
        <li
          id={`${id}-${index}`}
          role={levelOf ? "treeitem" : "option"}
          aria-level={levelOf?.(index)}
          aria-selected={index === selected}
          style={{ "--level": levelOf?.(index) }}
          onClick={() => onSelect(row, index)}
        >
          {children(row)}
        </li>
      ))}
    </ul>
  );
}

export function Refusal({ reason }: { reason: string | undefined }) {
  return reason === undefined ? null : (
    <p class="refusal" role="alert">
      <Icon name="warning" />
      <span>{reason}</span>
    </p>
  );
}

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  /** Each value, with the text that stands for it. */
  options: readonly (readonly [Value, string])[];
  hint?: string;
  onChange: (value: Value) => void;
}

/** It goes on showing `value` until that changes, so that a refused choice does not look as if it held. */
export function Choice<Value extends string>({ label, value, options, hint, onChange }: ChoiceProps<Value>) {
  const byPointer = useRef(false);
  const changed = (select: HTMLSelectElement) => {
    const chosen = select.value as Value;
    select.value = value;
    // With the focus left here, the page's keys would choose again.
    if (byPointer.current && !select.form) select.blur();
    onChange(chosen);
  };
  return (
    <label class="box choice" title={hint}>
      {label}
      <select
        aria-label={label}
        value={value}
        onPointerDown={() => (byPointer.current = true)}
        onBlur={() => (byPointer.current = false)}
        onChange={({ currentTarget }) => changed(currentTarget)}
      >
        {options.map(([option, text]) => (
          <option value={option}>{text}</option>
        ))}
      </select>
    </label>
  );
}
