// Parts and resources, whose values can be edited, plotted and asked about.

import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ask, togglePlot } from "./actions";
import { call, change, messageOf } from "./api";
import type { Data, Handle, Part, Place } from "./calls";
import { EntityLink, Problem, isHandle } from "./parts";
import { keyOf, use } from "./store";

/** How many items of a list or a map are shown at first. */
const FIRST = 24;

const textOf = (data: Data): string => (typeof data === "string" ? data : JSON.stringify(data));

/** What is typed over `old`. The game takes a number as text too, and says what is wrong with any other text. */
function parse(text: string, old: Data): Data {
  if (typeof old === "string" && !/^(\{|null$)/.test(text)) return text;
  try {
    const data = JSON.parse(text) as Data;
    return typeof data === "number" && Math.abs(data) > Number.MAX_SAFE_INTEGER ? text : data;
  } catch {
    return text;
  }
}

function Field({
  label,
  data,
  place,
  depth,
}: {
  label: string;
  data: Data;
  place: Place;
  depth: number;
}): JSX.Element {
  const [[draft, setDraft], [error, setError]] = [
    useState<string | null>(null),
    useState<string | null>(null),
  ];
  const [isWhole, setWhole] = useState(false);
  const [plots, hasPast] = [use("plots"), use("hasPast")];
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => void (draft !== null && input.current?.focus()), [draft !== null]);
  const title = [place.name, ...place.path].join(".");
  const close = (): void => {
    setDraft(null);
    setError(null);
  };
  const set = (value: Data): void =>
    void change("set", { ...place, value }).then(close, (error) => setError(messageOf(error)));
  const press = (event: KeyboardEvent): void => {
    if (event.key === "Enter" && draft !== null) set(parse(draft, data));
    if (event.key === "Escape") close();
  };
  const entries = typeof data === "object" && data !== null ? Object.entries(data) : null;
  const isVector = Array.isArray(data) && data.length <= 4 && data.every((it) => typeof it === "number");
  const isTyped = draft !== null || !(entries || isHandle(data) || typeof data === "boolean");
  return (
    <>
      <div class={depth ? "field" : "field top"}>
        <span class="label" style={{ paddingLeft: `${depth * 12}px` }} title={label}>
          {label}
        </span>
        {isTyped ? (
          <input
            aria-label={title}
            aria-invalid={error !== null}
            spellcheck={false}
            value={draft ?? textOf(data)}
            ref={input}
            onFocus={() => setDraft(draft ?? textOf(data))}
            onBlur={() => error === null && setDraft(null)}
            onInput={(event) => setDraft(event.currentTarget.value)}
            onKeyDown={press}
          />
        ) : (
          <span class="shown">
            {typeof data === "boolean" && (
              <input type="checkbox" aria-label={title} checked={data} onChange={() => set(!data)} />
            )}
            {isHandle(data) && <EntityLink entity={data} />}
            {isVector && data.length > 0 && (
              <button
                class="plain"
                aria-label={`Show ${title}`}
                aria-expanded={isWhole}
                onClick={() => setWhole(!isWhole)}
              >
                <code>
                  {data.map((it) => (Number.isInteger(it) ? it : Number(it.toPrecision(5)))).join(", ")}
                </code>
              </button>
            )}
            {entries?.length === 0 && <span class="faint">empty</span>}
          </span>
        )}
        <span class="tools">
          {!isTyped && typeof data !== "boolean" && (
            <button aria-label={`Edit ${title}`} onClick={() => setDraft(textOf(data))}>
              edit
            </button>
          )}
          {(typeof data === "number" || typeof data === "boolean") && (
            <button
              aria-label={`Plot ${title}`}
              aria-pressed={plots.some((plot) => keyOf(plot) === keyOf(place))}
              onClick={() => togglePlot(place)}
            >
              plot
            </button>
          )}
          {hasPast && (
            <button aria-label={`Why ${title}`} onClick={() => ask(() => call("why", place))}>
              why?
            </button>
          )}
        </span>
      </div>
      <Problem text={error} />
      {entries?.slice(0, isWhole ? undefined : isVector ? 0 : FIRST).map(([key, data]) => (
        <Field
          key={key}
          label={key}
          data={data}
          place={{ ...place, path: [...place.path, key] }}
          depth={depth + 1}
        />
      ))}
      {entries && entries.length > FIRST && (
        <button class="more" onClick={() => setWhole(!isWhole)}>
          {isWhole ? "Show fewer" : `Show all ${entries.length}`}
        </button>
      )}
    </>
  );
}

/** Those that have nothing to show share one line. */
export function Parts({
  title,
  entity,
  parts,
}: {
  title: string;
  entity: Handle | null;
  parts: Part[];
}): JSX.Element | null {
  const [values, hasPast] = [parts.map((part) => part.value), use("hasPast")];
  const isBare = ({ data, name, text }: Part["value"]): boolean => data === null && text === name;
  const field = ({ name, data, text }: Part["value"]): JSX.Element =>
    data === null && !/^None$|: None$/.test(text) ? (
      <div key={name} class="field top">
        <code class="grow">{text}</code>
      </div>
    ) : (
      <Field
        key={`${entity} ${name}`}
        label={name}
        data={data}
        place={{ entity, name, path: [] }}
        depth={0}
      />
    );
  return values.length === 0 ? null : (
    <section>
      <h3>{title}</h3>
      {values.filter((value) => !isBare(value)).map(field)}
      <div class="chips">
        {values.filter(isBare).map(({ name }) => (
          <button
            key={name}
            disabled={!hasPast}
            title="Why is it here?"
            onClick={() => ask(() => call("why", { entity, name, path: [] }))}
          >
            {name}
          </button>
        ))}
      </div>
    </section>
  );
}
