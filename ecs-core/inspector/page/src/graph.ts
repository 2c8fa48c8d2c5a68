// Which part of the wiring is shown, and where.

import { Graph, layout } from "@dagrejs/dagre";
import type { Box, Key, Role, Wired } from "./calls";

/** Each key, and whether what it names flows in rather than out. */
const KEYS: [Key, boolean][] = [
  ["on", true],
  ["intercepts", true],
  ["posts", false],
  ["reads", true],
  ["peeks", true],
  ["writes", false],
  ["inserts", false],
  ["links", false],
  ["spawns", false],
];
const EVENT_KEYS: Key[] = ["on", "intercepts", "posts"];
/** In the whole graph, a type with more connections than this is left out, since it would cross all others. */
const HUB = 10;

interface Edge {
  from: string;
  to: string;
  key: Key;
}

interface Point {
  x: number;
  y: number;
}

export interface Drawing {
  nodes: (Point & { name: string; role: Role | "Other"; width: number; height: number })[];
  edges: (Edge & { points: Point[] })[];
  bounds: Box;
  /** The types that are left out. */
  hubs: string[];
}

/** Without a `centre`, the flow of events. With one, all that it touches, and whom its events come from and go to. */
function choose(wiring: Wired[], centre: string | null): [Edge[], string[]] {
  const edgesOf = (type: Wired): Edge[] =>
    KEYS.flatMap(([key, isInward]) =>
      type[key].map((other) =>
        isInward ? { from: other, to: type.name, key } : { from: type.name, to: other, key },
      ),
    );
  const all = wiring
    .flatMap(edgesOf)
    .filter(
      (edge) =>
        !/^Script(Request|GameEvent)$/.test(edge.from) && !/^Script(Request|GameEvent)$/.test(edge.to),
    );
  const touches = (name: string) => (edge: Edge) => edge.from === name || edge.to === name;
  const events = all.filter((edge) => EVENT_KEYS.includes(edge.key));
  if (centre === null) {
    const isLogic = (type: Wired): boolean => type.role === "Behavior" || type.role === "System";
    const hubs = wiring
      .filter((it) => isLogic(it) && events.filter(touches(it.name)).length > HUB)
      .map((it) => it.name);
    const listed = new Set(wiring.map((type) => type.name));
    const isShown = (name: string): boolean =>
      !hubs.includes(name) && (listed.has(name) || name.startsWith("Changed<"));
    return [events.filter((edge) => isShown(edge.from) && isShown(edge.to)), hubs];
  }
  const own = all.filter(touches(centre));
  const heard = own.filter((edge) => edge.to === centre && edge.key !== "posts").map((edge) => edge.from);
  const posted = own.filter((edge) => edge.from === centre && edge.key === "posts").map((edge) => edge.to);
  const isNext = (edge: Edge): boolean =>
    edge.key === "posts" ? heard.includes(edge.to) : posted.includes(edge.from);
  return [[...new Set([...own, ...events.filter(isNext)])], []];
}

export function arrange(wiring: Wired[], centre: string | null): Drawing {
  const [edges, hubs] = choose(wiring, centre);
  const names = [
    ...new Set([...(centre === null ? [] : [centre]), ...edges.flatMap((edge) => [edge.from, edge.to])]),
  ];
  const roleOf = (name: string): Role | "Other" => wiring.find((type) => type.name === name)?.role ?? "Other";
  const nodes = names.map((name) => ({
    name,
    role: roleOf(name),
    x: 0,
    y: 0,
    width: 18 + name.length * 7.2,
    height: 22,
  }));
  const routes = edges.map((edge) => ({ ...edge, points: [] as Point[] }));
  const size = {
    rankdir: "LR" as const,
    nodesep: 17,
    edgesep: 5,
    ranksep: centre === null ? 34 : 70,
    width: 0,
    height: 0,
  };
  // The layout writes its results into what it is given.
  const graph = new Graph({ multigraph: true }).setGraph(size);
  const id = (name: string): string => `node ${names.indexOf(name)}`;
  nodes.forEach((node) => graph.setNode(id(node.name), node));
  routes.forEach((route) => graph.setEdge(id(route.from), id(route.to), route, route.key));
  layout(graph);
  // Its lines aim at the middle of a box, and so cut through those above and below.
  for (const { from, to, points } of routes) {
    for (const [name, end, next] of [
      [from, points[0], points[1]],
      [to, points.at(-1), points.at(-2)],
    ] as const) {
      const node = nodes[names.indexOf(name)];
      if (node && end && next)
        Object.assign(end, { x: node.x + (Math.sign(next.x - node.x) * node.width) / 2, y: node.y });
    }
  }
  return { nodes, edges: routes, bounds: [0, 0, size.width, size.height], hubs };
}

/** A smooth line through the ends of `points`, which the others bend. */
export function curve([first, ...rest]: Point[]): string {
  const bends = rest.map((point, at) => {
    const next = rest[at + 1];
    const end =
      at + 2 >= rest.length ? next : next && { x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 };
    return end ? `Q${point.x},${point.y} ${end.x},${end.y}` : `L${point.x},${point.y}`;
  });
  return first ? `M${first.x},${first.y}${bends.join("")}` : "";
}
