// The page's state. What says where the user is looking is also in the URL.

import { useEffect, useState } from "preact/hooks";
import type { Handle, Place, Schema, Status, Why } from "./calls";

export const LISTS = ["all", "tree", "dead"] as const;
export const VIEWS = ["map", "wiring", "resources", "problems"] as const;

interface Location {
  entity: Handle | null;
  query: string;
  list: (typeof LISTS)[number];
  view: (typeof VIEWS)[number];
  /** The type that the wiring is centred on. */
  node: string | null;
  plots: Place[];
}

export type Connection = "connecting" | "live" | "busy" | "offline" | "locked";

export interface State extends Location {
  connection: Connection;
  status: Status | null;
  /** Whether the game is on a timeline. */
  hasPast: boolean;
  schema: Schema | null;
  /** Counts the changes after which all that is shown is fetched at once. */
  revision: number;
  /** The answers so far, the latest last, and the question that is open or has failed. */
  whys: Why[];
  asking: { error: string | null } | null;
  dialog: "spawn" | "send" | "keys" | null;
  toast: string | null;
}

function readLocation(): Location {
  const given = new URLSearchParams(location.hash.slice(1));
  const place = (text: string): Place => {
    const [entity, name = "", ...path] = text.split("/").map((key) => key.replaceAll("%2F", "/"));
    return { entity: entity || null, name, path };
  };
  return {
    entity: given.get("entity"),
    query: given.get("query") ?? "",
    list: LISTS.find((list) => list === given.get("list")) ?? LISTS[0],
    view: VIEWS.find((view) => view === given.get("view")) ?? VIEWS[0],
    node: given.get("node"),
    plots: given.getAll("plot").map(place),
  };
}

export function keyOf({ entity, name, path }: Place): string {
  return [entity ?? "", name, ...path].map((key) => key.replaceAll("/", "%2F")).join("/");
}

function hashOf({ entity, query, list, view, node, plots }: Location): string {
  const named = {
    entity,
    query,
    list: list === LISTS[0] ? "" : list,
    view: view === VIEWS[0] ? "" : view,
    node,
  };
  const pairs = Object.entries(named).flatMap(([key, value]) => (value ? [[key, value]] : []));
  return new URLSearchParams([...pairs, ...plots.map((plot) => ["plot", keyOf(plot)])]).toString();
}

export let state: State = {
  ...readLocation(),
  connection: "connecting",
  status: null,
  hasPast: false,
  schema: null,
  revision: 0,
  whys: [],
  asking: null,
  dialog: null,
  toast: null,
};

const listeners = new Set<(state: State) => void>();

/** With `isJump`, the browser's Back leads to where the user was. */
export function update(change: Partial<State>, isJump = false): void {
  const before = hashOf(state);
  state = { ...state, ...change };
  const hash = hashOf(state);
  if (hash !== before && `#${hash}` !== (location.hash || "#")) {
    history[isJump ? "pushState" : "replaceState"](null, "", `#${hash}`);
  }
  listeners.forEach((listener) => listener(state));
}

addEventListener("popstate", () => update(readLocation()));

/** One field of the state. The component is drawn again when that changes. */
export function use<K extends keyof State>(key: K): State[K] {
  const [, setValue] = useState(state[key]);
  useEffect(() => {
    const listener = (state: State): void => setValue(state[key]);
    listeners.add(listener);
    listener(state);
    return () => listeners.delete(listener);
  }, [key]);
  return state[key];
}

export function select(entity: Handle | null): void {
  update({ entity }, true);
}
