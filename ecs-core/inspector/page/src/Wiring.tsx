import type { JSX } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { usePolled } from "./api";
import type { Diagnostics, Schema } from "./calls";
import { type Camera, fit, inView, useGestures } from "./camera";
import { arrange, curve } from "./graph";
import { useKeys } from "./keys";
import { Empty, Problem, count, useSize } from "./parts";
import { update, use } from "./store";

const centreOn = (node: string | null): void => update({ node }, true);

/** The microseconds and the calls of each type in one tick. */
function costs(diagnostics: Diagnostics | null): Map<string, [number, number]> {
  const runs = diagnostics?.runs || 1;
  const cost = (step: Diagnostics["steps"][number]): [number, number] => [
    ((step.update_seconds + step.event_seconds) * 1e6) / runs,
    (step.updates + step.events) / runs,
  ];
  return new Map(diagnostics?.steps.map((step) => [step.name, cost(step)]));
}

function Steps({ schema, diagnostics }: { schema: Schema; diagnostics: Diagnostics | null }): JSX.Element {
  const [all, node] = [costs(diagnostics), use("node")];
  const names = new Set([...schema.schedules.flatMap((schedule) => schedule.members), ...all.keys()]);
  const most = Math.max(1e-9, ...[...all.values()].map(([time]) => time));
  const drops = (name: string): number =>
    (diagnostics?.dropped ?? []).filter((it) => it.sender === name).reduce((sum, it) => sum + it.count, 0);
  return (
    <table class="steps">
      <thead>
        <tr>
          <th>
            {diagnostics?.runs
              ? `Tick: ${((diagnostics.seconds * 1e6) / diagnostics.runs).toFixed(0)} µs`
              : "Step"}
          </th>
          <th>calls</th>
          <th>µs</th>
        </tr>
      </thead>
      <tbody>
        {[...names].map((name) => {
          const [time, calls] = all.get(name) ?? [0, 0];
          const isWired = schema.wiring.some((type) => type.name === name);
          return (
            <tr key={name} aria-selected={name === node} style={{ "--share": `${(100 * time) / most}%` }}>
              <td>
                <button class="plain" onClick={() => centreOn(isWired ? name : "Scripts")}>
                  {name}
                </button>
                {drops(name) > 0 && <b title="Dropped requests">{count(drops(name))}</b>}
              </td>
              <td>{calls ? calls.toFixed(calls < 10 ? 1 : 0) : ""}</td>
              <td>{calls ? time.toFixed(1) : ""}</td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

function Graph({ schema }: { schema: Schema }): JSX.Element {
  const [box, centre, [moved, move]] = [
    useRef<HTMLDivElement>(null),
    use("node"),
    useState<Camera | null>(null),
  ];
  const [size, [hovered, hover]] = [useSize(box), useState<string | null>(null)];
  const { nodes, edges, bounds, hubs } = useMemo(
    () => arrange(schema.wiring, centre),
    [JSON.stringify(schema.wiring), centre],
  );
  const camera = moved ?? fit(bounds, size, 1.25);
  const [left, top, right, bottom] = inView(camera, size);
  useEffect(() => {
    move(null);
    hover(null);
  }, [centre]);
  useKeys({ f: () => (moved ? move(null) : centreOn(null)) });
  const isLit = (edge: { from: string; to: string }): boolean => edge.from === hovered || edge.to === hovered;
  const lit = new Set(edges.filter(isLit).flatMap((edge) => [edge.from, edge.to]));
  return (
    <div class="canvas" ref={box}>
      {nodes.length === 0 && (
        <Empty>Nothing here posts or hears an event. Choose a step to see its data.</Empty>
      )}
      <svg
        class={hovered ? "graph hovered" : "graph"}
        viewBox={`${left} ${top} ${right - left} ${bottom - top}`}
        {...useGestures(camera, move)}
      >
        <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
          <path d="M0 0L8 4L0 8z" fill="context-stroke" />
        </marker>
        {edges.map((edge, at) => (
          <path
            key={at}
            class={`edge ${edge.key} ${isLit(edge) ? "lit" : ""}`}
            d={curve(edge.points)}
            marker-end="url(#arrow)"
          >
            <title>{edge.key}</title>
          </path>
        ))}
        {nodes.map(({ name, role, x, y, width, height }) => (
          <g
            key={name}
            class={`node ${role} ${lit.has(name) ? "lit" : ""} ${name === centre ? "centre" : ""}`}
            transform={`translate(${x} ${y})`}
            role="button"
            tabindex={0}
            onClick={() => centreOn(name)}
            onKeyDown={(event) => event.key === "Enter" && centreOn(name)}
            onPointerEnter={() => hover(name)}
            onPointerLeave={() => hover(null)}
          >
            <rect
              x={-width / 2}
              y={-height / 2}
              width={width}
              height={height}
              rx={role.endsWith("Event") ? 11 : 3}
            />
            <text dy="4">{name}</text>
          </g>
        ))}
      </svg>
      <div class="overlay">
        {centre === null ? (
          `The flow of events${hubs.length ? `, without ${hubs.join(" and ")}` : ""}. Click a type for all that it touches.`
        ) : (
          <button onClick={() => centreOn(null)}>Whole graph</button>
        )}
      </div>
      <div class="overlay legend">
        {[
          "posts",
          "on",
          "intercepts",
          ...(centre === null ? [] : ["reads", "peeks", "writes", "inserts", "links", "spawns"]),
        ].map((key) => (
          <span key={key}>
            <svg width="20" height="8">
              <path class={`edge ${key}`} d="M0 4H20" />
            </svg>
            {key}
          </span>
        ))}
      </div>
    </div>
  );
}

export function Wiring(): JSX.Element | null {
  const [schema, { answer }] = [use("schema"), usePolled("diagnostics", {}, 1000)];
  return (
    schema && (
      <div class="wiring">
        <div class="scroll">
          {!!answer?.script_errors.length && (
            <button class="danger more" onClick={() => update({ view: "problems" }, true)}>
              Scripts have failed
            </button>
          )}
          <Steps schema={schema} diagnostics={answer} />
        </div>
        <Graph schema={schema} />
      </div>
    )
  );
}

export function Problems(): JSX.Element {
  const { answer } = usePolled("diagnostics", {}, 1000);
  return (
    <div class="scroll">
      <section>
        <h3>Script errors</h3>
        {answer?.script_errors.length === 0 && <p class="faint">No script has failed.</p>}
        {answer?.script_errors.map((text) => (
          <Problem key={text} text={text} />
        ))}
      </section>
      <section>
        <h3>Dropped requests</h3>
        {answer?.dropped.length === 0 && <p class="faint">No request has been dropped.</p>}
        <table class="drops">
          {answer?.dropped.map(({ count: times, request, sender, reason, last }, at) => (
            <tr key={at}>
              <td>{count(times)} ×</td>
              <td>
                <code>{request}</code> from {sender ?? "the host"}
              </td>
              <td>{reason}</td>
              <td class="faint">{last && `last ${last}`}</td>
            </tr>
          ))}
        </table>
      </section>
    </div>
  );
}
