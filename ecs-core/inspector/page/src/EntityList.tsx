// The list of entities. Only the rows on the screen are fetched and drawn.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { call, messageOf, report, usePolled } from "./api";
import type { Answer, Handle, Row } from "./calls";
import { useKeys } from "./keys";
import { Empty, Problem, Tabs, colourOf, count, useSize } from "./parts";
import { LISTS, select, state, update, use } from "./store";

const ROW = 24;
/** Rows are fetched in whole multiples of this. */
const BLOCK = 40;
/** Browsers cap the height of an element, so a longer list scrolls faster. */
const TALLEST = 8_000_000;

function RowView(props: { row: Row; isChosen: boolean; isOpen?: boolean; toggle?: () => void }): JSX.Element {
  const { entity, definition, parts, enabled = true, depth = 0, children = 0, seen } = props.row;
  const twist = (event: Event): void => {
    event.stopPropagation();
    props.toggle?.();
  };
  return (
    <div
      role="option"
      aria-selected={props.isChosen}
      class={enabled ? "row" : "row off"}
      style={{ paddingLeft: `${8 + Math.min(depth, 12) * 14}px` }}
      title={parts.join(", ")}
      onClick={() => select(entity)}
    >
      {props.toggle && (
        <button class="twist" tabIndex={-1} aria-label="Children" disabled={!children} onClick={twist}>
          {children ? (props.isOpen ? "▾" : "▸") : ""}
        </button>
      )}
      <i class="dot" style={{ background: colourOf(definition) }} />
      <span class="grow">{definition ?? (parts.join(" ") || "no parts")}</span>
      {seen !== undefined && <span class="faint">step {count(seen)}</span>}
      <code>{entity}</code>
    </div>
  );
}

function useRowKeys(step: (by: number) => void): void {
  useKeys({ ArrowDown: () => step(1), j: () => step(1), ArrowUp: () => step(-1), k: () => step(-1) });
}

function Living({ isTree }: { isTree: boolean }): JSX.Element {
  const [query, chosen, box] = [use("query"), use("entity"), useRef<HTMLDivElement>(null)];
  const [[, height], [scrolled, setScrolled], [opened, setOpened]] = [
    useSize(box),
    useState(0),
    useState<Handle[]>([]),
  ];
  const total = useRef(0);
  const scale = Math.max(1, (total.current * ROW - height) / (TALLEST - height));
  const offset = Math.max(0, Math.floor((scrolled * scale) / ROW / BLOCK) - 1) * BLOCK;
  const page = {
    query,
    open: isTree ? opened : null,
    offset,
    limit: (Math.ceil(height / ROW / BLOCK) + 2) * BLOCK,
  };
  const { answer, error } = usePolled("entities", page, 250);
  const rows = answer?.rows ?? [];
  total.current = answer?.total ?? 0;
  useEffect(() => box.current?.scrollTo(0, 0), [query]);

  const toggle = (entity: Handle): void =>
    setOpened(opened.includes(entity) ? opened.filter((it) => it !== entity) : [...opened, entity]);
  useKeys({ o: () => isTree && state.entity && toggle(state.entity) });
  useRowKeys((by) => {
    const at = rows.findIndex((row) => row.entity === state.entity);
    const next = at < 0 ? Math.ceil((scrolled * scale) / ROW) : Math.max(0, (answer?.offset ?? 0) + at + by);
    const go = ({ rows: [row] }: Answer<"entities">): void => row && update({ entity: row.entity });
    const known = rows[next - (answer?.offset ?? 0)];
    if (known) update({ entity: known.entity });
    else report(call("entities", { ...page, offset: next, limit: 1 }).then(go));
    const top = Math.min(next * ROW, Math.max(scrolled * scale, (next + 1) * ROW - height));
    box.current?.scrollTo(0, top / scale);
  });
  return (
    <>
      <div class="rows" ref={box} onScroll={(event) => setScrolled(event.currentTarget.scrollTop)}>
        <Problem text={error} />
        {answer?.complete && !answer.total && (
          <Empty>{query ? "No entity matches." : "The world is empty."}</Empty>
        )}
        <div
          role="listbox"
          aria-label="Entities"
          style={{ height: `${Math.min(total.current * ROW, TALLEST)}px`, overflow: "clip" }}
        >
          <div style={{ translate: `0 ${(answer?.offset ?? 0) * ROW - scrolled * (scale - 1)}px` }}>
            {rows.map((row, at) => (
              <RowView
                key={`${row.entity} ${row.depth ? at : ""}`}
                row={row}
                isChosen={row.entity === chosen}
                isOpen={opened.includes(row.entity)}
                toggle={isTree ? () => toggle(row.entity) : undefined}
              />
            ))}
          </div>
        </div>
      </div>
      <footer>{answer && `${count(answer.total)} ${answer.complete ? "shown" : "so far…"}`}</footer>
    </>
  );
}

/** The search replays the past, so it runs only when it is asked for. */
function Dead(): JSX.Element {
  const [query, chosen, [round, setRound]] = [use("query"), use("entity"), useState(0)];
  const [found, setFound] = useState<Answer<"dead"> | string | null>(null);
  useEffect(() => {
    let isWanted = true;
    const show = (result: typeof found): void => void (isWanted && setFound(result));
    const timer = setTimeout(
      () => void call("dead", { query }).then(show, (error) => show(messageOf(error))),
      300,
    );
    setFound(null);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [query, round]);
  const answer = typeof found === "string" ? null : found;
  const rows = answer?.rows ?? [];
  useRowKeys((by) => {
    const row = rows[Math.max(0, rows.findIndex((row) => row.entity === state.entity) + by)];
    if (row) update({ entity: row.entity });
  });
  return (
    <>
      <div class="rows" role="listbox" aria-label="Dead entities">
        {typeof found === "string" && <Problem text={found} />}
        {found === null && <Empty>Replaying…</Empty>}
        {answer?.total === 0 && <Empty>None has died in these steps.</Empty>}
        {rows.map((row) => (
          <RowView key={row.entity} row={row} isChosen={row.entity === chosen} />
        ))}
      </div>
      <footer>
        <span class="grow">{answer && `${count(answer.total)} since step ${count(answer.since)}`}</span>
        <button onClick={() => setRound(round + 1)}>Look again</button>
      </footer>
    </>
  );
}

export function EntityList(): JSX.Element {
  const [query, list, schema, search] = [
    use("query"),
    use("list"),
    use("schema"),
    useRef<HTMLInputElement>(null),
  ];
  useKeys({ "/": () => search.current?.select() });
  return (
    <nav class="pane list">
      <div class="bar">
        <Tabs all={LISTS} chosen={list} choose={(list) => update({ list })} />
        <button disabled={!schema?.definitions.length} onClick={() => update({ dialog: "spawn" })}>
          Spawn…
        </button>
      </div>
      <input
        ref={search}
        type="search"
        aria-label="Search"
        placeholder="Search: goblin Health.now<5"
        spellcheck={false}
        value={query}
        onInput={(event) => update({ query: event.currentTarget.value })}
      />
      {list === "dead" ? <Dead /> : <Living key={list} isTree={list === "tree"} />}
    </nav>
  );
}
