// Panning and zooming, for the map and the wiring.

import { useRef } from "preact/hooks";
import type { Box } from "./calls";

/** The point in the middle, and how many pixels a unit has. */
export interface Camera {
  x: number;
  y: number;
  zoom: number;
}

type Size = [width: number, height: number];

export function fit([left, top, right, bottom]: Box, [width, height]: Size, most = Infinity): Camera {
  const zoom = 0.9 * Math.min(width / (right - left || 1), height / (bottom - top || 1));
  return { x: (left + right) / 2, y: (top + bottom) / 2, zoom: Math.min(zoom, most) };
}

export function inView({ x, y, zoom }: Camera, [width, height]: Size): Box {
  const [across, down] = [width / zoom / 2, height / zoom / 2];
  return [x - across, y - down, x + across, y + down];
}

/** The point under the pointer. */
export function pointedAt(event: MouseEvent, { x, y, zoom }: Camera): [number, number] {
  const { left, top, width, height } = (event.currentTarget as Element).getBoundingClientRect();
  return [x + (event.clientX - left - width / 2) / zoom, y + (event.clientY - top - height / 2) / zoom];
}

interface Gestures {
  onWheel: (event: WheelEvent) => void;
  onPointerDown: () => void;
  onPointerMove: (event: PointerEvent) => void;
  onClickCapture: (event: MouseEvent) => void;
}

/** The handlers of an element that the wheel zooms and a drag pans. A drag is no click. */
export function useGestures(camera: Camera, move: (camera: Camera) => void): Gestures {
  const dragged = useRef(0);
  return {
    onWheel: (event) => {
      event.preventDefault();
      const [[x, y], factor] = [pointedAt(event, camera), 2 ** (-event.deltaY / 400)];
      move({ x: x + (camera.x - x) / factor, y: y + (camera.y - y) / factor, zoom: camera.zoom * factor });
    },
    onPointerDown: () => void (dragged.current = 0),
    onPointerMove: ({ buttons, movementX, movementY }) => {
      if (buttons !== 1) return;
      dragged.current += Math.hypot(movementX, movementY);
      move({ ...camera, x: camera.x - movementX / camera.zoom, y: camera.y - movementY / camera.zoom });
    },
    onClickCapture: (event) => {
      if (dragged.current > 4) event.stopImmediatePropagation();
    },
  };
}
