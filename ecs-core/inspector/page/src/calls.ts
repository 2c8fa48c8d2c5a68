// The arguments and the answer of each call of the JSON API.

export type Handle = string;
export type Data = null | boolean | number | string | Data[] | { [key: string]: Data };
export type Role = "Attribute" | "Behavior" | "Resource" | "System" | "Relation" | "LocalEvent" | "GameEvent";
export type Box = [left: number, top: number, right: number, bottom: number];

export interface Place {
  entity: Handle | null;
  name: string;
  path: string[];
}

export interface Value {
  name: string;
  data: Data;
  text: string;
}

export interface Part {
  role: Role;
  value: Value;
}

export interface Named {
  entity: Handle;
  definition: string | null;
}

export interface Status {
  step: number;
  steps: number | null;
  time: number;
  entities: number;
  paused: boolean;
  speed: number;
  problem: string | null;
}

export type Key =
  "reads" | "writes" | "peeks" | "on" | "intercepts" | "posts" | "spawns" | "inserts" | "links";
export type Wired = Record<Key, string[]> & { name: string; role: Role };

export interface Schema {
  world: string;
  types: { name: string; role: Role; spatial: boolean; example: Data }[];
  definitions: { name: string; requires: string[] }[];
  schedules: { name: string; members: string[] }[];
  wiring: Wired[];
}

export interface Row extends Named {
  parts: string[];
  enabled?: boolean;
  depth?: number;
  children?: number;
  seen?: number;
}

export interface Living extends Named {
  alive: true;
  enabled: boolean;
  parts: Part[];
  states: { machine: string; parts: string[] }[];
  parent: Named | null;
  children: Named[];
  child_count: number;
  links: { source: Named; target: Named; value: Value }[];
  link_count: number;
  timers: { event: Value; remaining: number; period: number | null }[];
}

export interface Points {
  total: number;
  bounds: Box | null;
  selected: [number, number] | null;
  points: [entity: Handle, x: number, y: number, definition: string | null][];
}

export interface Diagnostics {
  runs: number;
  seconds: number;
  steps: { name: string; updates: number; update_seconds: number; events: number; event_seconds: number }[];
  dropped: { sender: string | null; request: string; reason: string; count: number; last: string | null }[];
  script_errors: string[];
}

export interface Actor {
  kind: "Behavior" | "System" | "Attribute" | "Script" | "Host" | "Panic" | "Start";
  name: string;
  entity: Handle | null;
  definition: string | null;
}

export interface Cause {
  step: number;
  what: string;
  value: Value | null;
  target: Handle | null;
  by: Actor;
  amended_by: string[];
}

export interface Why {
  happened: "Changed" | "Spawned" | "Despawned";
  entity: Handle | null;
  definition: string | null;
  name: string | null;
  step: number;
  before: Value | null;
  after: Value | null;
  by: Actor;
  chain: Cause[];
  whole: boolean;
  skimmed: [number, number] | null;
}

export interface Control {
  paused?: boolean;
  speed?: number;
  step?: number;
  seek?: number;
  drop_future?: boolean;
}

type None = Record<string, never>;
type One = { entity: Handle };

export interface Calls {
  token: [None, { token: string }];
  status: [None, Status];
  schema: [None, Schema];
  entities: [
    { query: string; open: Handle[] | null; offset: number; limit: number },
    { total: number; complete: boolean; offset: number; rows: Row[] },
  ];
  dead: [{ query: string }, { total: number; since: number; rows: Row[] }];
  entity: [One, Living | { entity: Handle; alive: false }];
  resources: [None, { parts: Part[] }];
  map: [{ attribute: string; axes: number[]; within: Box | null; selected: Handle | null }, Points];
  plot: [Place, { steps: number[]; values: (number | null)[] }];
  diagnostics: [None, Diagnostics];
  why: [Place, Why];
  why_despawned: [One, Why];
  why_spawned: [One, Why];
  control: [Control, Status];
  set: [Place & { value: Data }, { value: Data }];
  send: [{ entity: Handle | null; name: string; value: Data }, None];
  spawn: [{ definition: string; overrides: Data }, One];
  switch: [One & { enabled: boolean }, None];
  despawn: [One, None];
}

export type Name = keyof Calls;
export type Arguments<N extends Name> = Calls[N][0];
export type Answer<N extends Name> = Calls[N][1];
