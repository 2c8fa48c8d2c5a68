import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { seek, togglePlot } from "./actions";
import { usePolled } from "./api";
import type { Place } from "./calls";
import { Problem, themed, useSize } from "./parts";
import { keyOf, state, use } from "./store";

/** A line at the present step. */
function markPresent({ ctx, bbox }: uPlot, x: number): void {
  ctx.fillStyle = themed("--warning");
  if (x >= bbox.left && x <= bbox.left + bbox.width) ctx.fillRect(x - 1, bbox.top, 2, bbox.height);
}

function Plot({ place }: { place: Place }): JSX.Element {
  const [box, chart] = [useRef<HTMLDivElement>(null), useRef<uPlot | null>(null)];
  const [[width, height], { answer, error }] = [useSize(box), usePolled("plot", place, 200)];
  const title = `${[place.name, ...place.path].join(".")}${place.entity ? ` of ${place.entity}` : ""}`;
  useEffect(() => {
    const line = { stroke: (): string => themed("--line"), width: 1 };
    const axis = { stroke: (): string => themed("--faint"), grid: line, ticks: line, font: "10px system-ui" };
    const options: uPlot.Options = {
      width,
      height,
      legend: { show: false },
      cursor: { y: false, drag: { x: false } },
      scales: { x: { time: false } },
      axes: [
        { ...axis, size: 26 },
        { ...axis, size: 48, space: 20 },
      ],
      series: [{}, { stroke: () => themed("--accent"), width: 1.5, points: { show: false } }],
      hooks: { draw: [(plot) => markPresent(plot, plot.valToPos(state.status?.step ?? 0, "x", true))] },
    };
    const plot = (chart.current = new uPlot(options, [[], []], box.current ?? undefined));
    plot.over.onclick = (event) => state.hasPast && seek(Math.round(plot.posToVal(event.offsetX, "x")));
    return () => plot.destroy();
  }, []);
  useEffect(() => chart.current?.setSize({ width, height }), [width, height]);
  useEffect(() => chart.current?.setData([answer?.steps ?? [], answer?.values ?? []]), [answer]);
  return (
    <figure aria-label={title}>
      <figcaption>
        <span class="grow">{title}</span>
        <code>{answer?.values[answer.steps.indexOf(state.status?.step ?? 0)] ?? answer?.values.at(-1)}</code>
        <button class="plain" aria-label={`Stop plotting ${title}`} onClick={() => togglePlot(place)}>
          ×
        </button>
      </figcaption>
      <Problem text={error} />
      <div ref={box} />
    </figure>
  );
}

export function Plots(): JSX.Element | null {
  const plots = use("plots");
  return plots.length === 0 ? null : (
    <div class="plots">
      {plots.map((place) => (
        <Plot key={keyOf(place)} place={place} />
      ))}
    </div>
  );
}
