import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { usePolled } from "./api";
import type { Box, Points } from "./calls";
import { type Camera, fit, inView, pointedAt, useGestures } from "./camera";
import { useKeys } from "./keys";
import { Empty, Problem, colourOf, count, themed, useSize } from "./parts";
import { select, use } from "./store";

const PLANES = { "x, y": [0, 1], "x, z": [0, 2], "y, z": [1, 2] };
/** How many pixels from a point the pointer may be. */
const REACH = 14;
/** With more points than this, they are small and have no labels. */
const FEW = 150;
/** With more entities than this, the map is fetched less often, since the game has to go through them all. */
const CROWD = 20_000;

function draw(
  canvas: HTMLCanvasElement,
  { points, selected }: Points,
  camera: Camera,
  size: [number, number],
): void {
  [canvas.width, canvas.height] = [size[0] * devicePixelRatio, size[1] * devicePixelRatio];
  const pen = canvas.getContext("2d");
  if (!pen) return;
  pen.scale(devicePixelRatio, devicePixelRatio);
  const [left, top] = inView(camera, size);
  const circle = (x: number, y: number, radius: number): [number, number] => {
    const at: [number, number] = [(x - left) * camera.zoom, (y - top) * camera.zoom];
    pen.beginPath();
    pen.arc(...at, radius, 0, 2 * Math.PI);
    return at;
  };
  const [colours, faint, isFew] = [new Map<string | null, string>(), themed("--faint"), points.length <= FEW];
  pen.font = "10px system-ui, sans-serif";
  for (const [, x, y, definition] of points) {
    if (!colours.has(definition)) colours.set(definition, colourOf(definition));
    const [across, down] = circle(x, y, isFew ? 4.5 : 2.5);
    pen.fillStyle = colours.get(definition) ?? faint;
    pen.fill();
    pen.fillStyle = faint;
    if (isFew && definition) pen.fillText(definition.replace(/.*\//, ""), across + 11, down + 3);
  }
  if (selected) {
    circle(...selected, 9);
    [pen.strokeStyle, pen.lineWidth] = [themed("--text"), 2];
    pen.stroke();
  }
}

/** Until the user moves it, the camera shows all that there has been. */
function Plane({ attribute, axes }: { attribute: string; axes: number[] }): JSX.Element {
  const [box, canvas, seen] = [
    useRef<HTMLDivElement>(null),
    useRef<HTMLCanvasElement>(null),
    useRef<Box | null>(null),
  ];
  const [size, selected, [moved, move]] = [useSize(box), use("entity"), useState<Camera | null>(null)];
  const isCrowded = (use("status")?.entities ?? 0) > CROWD;
  const { answer, error } = usePolled(
    "map",
    { attribute, axes, within: moved && inView(moved, size), selected },
    isCrowded ? 250 : 60,
  );
  if (answer?.bounds && !moved) {
    const [old, now] = [seen.current ?? answer.bounds, answer.bounds];
    seen.current = old.map((edge, at) => (at < 2 ? Math.min : Math.max)(edge, now[at] ?? edge)) as Box;
  }
  const camera = moved ?? fit(seen.current ?? [0, 0, 0, 0], size);
  const showAll = (): void => {
    seen.current = null;
    move(null);
  };
  useKeys({
    f: showAll,
    c: () => answer?.selected && move({ ...camera, x: answer.selected[0], y: answer.selected[1] }),
  });
  useLayoutEffect(() => void (canvas.current && answer && draw(canvas.current, answer, camera, size)));
  const pick = (event: MouseEvent): void => {
    const [x, y] = pointedAt(event, camera);
    const near = (answer?.points ?? []).map(([entity, across, down]) => ({
      entity,
      off: Math.hypot(across - x, down - y),
    }));
    const [nearest] = near.filter((it) => it.off * camera.zoom < REACH).sort((a, b) => a.off - b.off);
    if (nearest) select(nearest.entity);
  };
  return (
    <div class="canvas" ref={box}>
      <canvas ref={canvas} aria-label="Map" {...useGestures(camera, move)} onClick={pick} />
      <div class="overlay">
        <Problem text={error} />
        {answer && `${count(answer.total)} in view`}
        {answer && answer.points.length < answer.total && `, ${count(answer.points.length)} drawn`}
        <button onClick={showAll}>Show all</button>
      </div>
    </div>
  );
}

export function MapView(): JSX.Element {
  const names = (use("schema")?.types ?? []).filter((type) => type.spatial).map((type) => type.name);
  const [[chosen, choose], [plane, setPlane]] = [useState(""), useState<keyof typeof PLANES>("x, y")];
  const attribute = names.includes(chosen) ? chosen : names[0];
  if (attribute === undefined) {
    return (
      <Empty>
        There is no map, since no Attribute is marked <code>#[attribute(spatial)]</code>.
      </Empty>
    );
  }
  const options = (all: string[]): JSX.Element[] => all.map((name) => <option key={name}>{name}</option>);
  return (
    <div class="stack">
      <Plane key={`${attribute} ${plane}`} attribute={attribute} axes={PLANES[plane]} />
      <div class="overlay right">
        <select
          aria-label="Attribute"
          value={attribute}
          onChange={(event) => choose(event.currentTarget.value)}
        >
          {options(names)}
        </select>
        <select
          aria-label="Axes"
          value={plane}
          onChange={(event) => setPlane(event.currentTarget.value as typeof plane)}
        >
          {options(Object.keys(PLANES))}
        </select>
      </div>
    </div>
  );
}
