import { useId } from "preact/hooks";

const MAX_SUGGESTIONS = 200;

interface TextFieldProps {
  label: string;
  value: string;
  onInput: (text: string) => void;
  required?: boolean;
  placeholder?: string;
  suggestions?: readonly string[];
}

/** A dialog's box, whose text goes to the server with the rest of the dialog. */
export function TextField({ label, onInput, suggestions, ...input }: TextFieldProps) {
  const id = useId();
  const matches = suggestions?.filter((name) => name.toLowerCase().includes(input.value.toLowerCase()));
  return (
    <>
      <label>
        {label}
        <input
          {...input}
          autocomplete="off"
          list={matches && id}
          onInput={(event) => onInput(event.currentTarget.value)}
        />
      </label>
      {matches && (
        <datalist id={id}>
          {matches.slice(0, MAX_SUGGESTIONS).map((name) => (
            <option value={name} />
          ))}
        </datalist>
      )}
    </>
  );
}
