import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { change, messageOf } from "./api";
import type { Data, Schema } from "./calls";
import { Empty, Problem } from "./parts";
import { select, state, update, use } from "./store";

const KEYS = [
  ["Space", "Pause, or play"],
  ["← →", "Step back or on; with Shift, 60 steps"],
  ["Home End", "Go to the first or the last step"],
  ["[ ]", "Slower, faster"],
  ["/", "Search"],
  ["↑ ↓  k j", "The entity before, or the next"],
  ["o", "Show or hide its children in the tree"],
  ["w", "Why has it died, or who spawned it?"],
  ["n  e", "Spawn a definition, send an event"],
  ["1 2 3 4", "Map, wiring, resources, problems"],
  ["f  c", "Show all; centre the map on the entity"],
  ["Enter  Esc", "Set a value, or leave it"],
  ["t", "Light or dark"],
];

const SEARCHES = [
  ["gob", "Has this in the name of its definition or of a part"],
  ["Health  -Health", "Has that part, or lacks it"],
  ["def:goblin", "Was spawned as just that definition"],
  ["Health.now<5", "Compares a value: = != < <= > >=, or ~ for contains"],
  ["12v1  is:off", "Has that handle; is switched off"],
];

const close = (): void => update({ dialog: null });

function Dialog({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={close}>
      <h2>{title}</h2>
      {children}
    </dialog>
  );
}

interface Choice {
  name: string;
  label: string;
  example: Data;
}

/** One of some names, and a value in JSON. */
function Form(props: {
  verb: string;
  about: string;
  choices: Choice[];
  submit: (name: string, value: Data) => Promise<void>;
}): JSX.Element {
  const [[name, setName], [typed, setTyped]] = [
    useState(props.choices[0]?.name),
    useState<string | null>(null),
  ];
  const [error, setError] = useState<string | null>(null);
  const text =
    typed ?? JSON.stringify(props.choices.find((choice) => choice.name === name)?.example, null, 2);
  const choose = (name: string): void => {
    setName(name);
    setTyped(null);
    setError(null);
  };
  const submit = async (): Promise<void> => props.submit(name ?? "", JSON.parse(text) as Data);
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    submit().then(close, (error) => setError(messageOf(error)));
  };
  return (
    <form
      onSubmit={onSubmit}
      onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && onSubmit(event)}
    >
      {name === undefined ? (
        <Empty>There is nothing to choose from here.</Empty>
      ) : (
        <>
          <select aria-label="Name" value={name} onChange={(event) => choose(event.currentTarget.value)}>
            {props.choices.map(({ name, label }) => (
              <option key={name} value={name}>
                {label}
              </option>
            ))}
          </select>
          <label>
            {props.about}
            <textarea
              rows={9}
              spellcheck={false}
              value={text}
              onInput={(event) => setTyped(event.currentTarget.value)}
            />
          </label>
        </>
      )}
      <Problem text={error} />
      <div class="chips">
        <button class="primary" disabled={name === undefined}>
          {props.verb}
        </button>
        <button type="button" onClick={close}>
          Cancel
        </button>
      </div>
    </form>
  );
}

function Spawn({ schema }: { schema: Schema }): JSX.Element {
  const example = (name: string): [string, Data] => [
    name,
    schema.types.find((it) => it.name === name)?.example ?? null,
  ];
  const choices = schema.definitions.map(({ name, requires }) => ({
    name,
    label: name,
    example: Object.fromEntries(requires.map(example)),
  }));
  const submit = async (definition: string, overrides: Data): Promise<void> =>
    select((await change("spawn", { definition, overrides })).entity);
  return (
    <Dialog title="Spawn a definition">
      <Form verb="Spawn" about="Parts to add or replace, in JSON" choices={choices} submit={submit} />
    </Dialog>
  );
}

function Send({ schema }: { schema: Schema }): JSX.Element {
  const [entity] = useState(state.entity);
  const of = (role: string, to: string): Choice[] =>
    schema.types
      .filter((it) => it.role === role)
      .map(({ name, example }) => ({ name, label: `${name}, to ${to}`, example }));
  const [local, global] = [entity === null ? [] : of("LocalEvent", entity), of("GameEvent", "the game")];
  const submit = async (name: string, value: Data): Promise<void> => {
    await change("send", { entity: local.some((it) => it.name === name) ? entity : null, name, value });
    if (state.status?.paused) update({ toast: `${name} is waiting for the next step.` });
  };
  return (
    <Dialog title="Send an event">
      <Form verb="Send" about="Its value, in JSON" choices={[...local, ...global]} submit={submit} />
    </Dialog>
  );
}

function Keys(): JSX.Element {
  const table = (rows: string[][]): JSX.Element => (
    <table class="keys">
      {rows.map(([keys, meaning]) => (
        <tr key={keys}>
          <td>
            <code>{keys}</code>
          </td>
          <td>{meaning}</td>
        </tr>
      ))}
    </table>
  );
  return (
    <Dialog title="Keys">
      {table(KEYS)}
      <h2>Search</h2>
      {table(SEARCHES)}
      <button onClick={close}>Close</button>
    </Dialog>
  );
}

export function Dialogs(): JSX.Element | null {
  const [dialog, schema] = [use("dialog"), use("schema")];
  if (dialog === "keys") return <Keys />;
  return dialog && schema && (dialog === "spawn" ? <Spawn schema={schema} /> : <Send schema={schema} />);
}
