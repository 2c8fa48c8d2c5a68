// What buttons and keys do.

import { call, change, messageOf, report } from "./api";
import type { Control, Handle, Place, Why } from "./calls";
import { keyOf, select, state, update } from "./store";

export const SPEEDS = [0.125, 0.25, 0.5, 1, 2, 4, 16];

export async function control(what: Control): Promise<void> {
  update({ status: await change("control", what) });
}

/** The step that the user has last asked for, until the game is there. */
let wanted: number | null = null;

/** Of the steps that are asked for during a seek, only the last is gone to. */
export function seek(step: number): void {
  const isUnderWay = wanted !== null;
  wanted = Math.max(0, Math.min(step, state.status?.steps ?? 0));
  const follow = async (): Promise<void> => {
    for (let reached = null; reached !== wanted && wanted !== null;) {
      reached = wanted;
      await control({ seek: reached });
    }
  };
  if (!isUnderWay) report(follow().finally(() => (wanted = null)));
}

export function stepBy(steps: number): void {
  if (steps > 0) report(control({ step: steps }));
  else if (state.status?.steps != null) seek((wanted ?? state.status.step) + steps);
}

export function togglePause(): void {
  report(control({ paused: !state.status?.paused }));
}

export function changeSpeed(notches: number): void {
  const speed = SPEEDS[SPEEDS.indexOf(state.status?.speed ?? 1) + notches];
  if (speed) report(control({ speed }));
}

/** Shows `entity` as it was in `step`: after it, or if it died there, before. */
export async function visit(entity: Handle, step: number): Promise<void> {
  await control({ seek: step });
  if (step > 0 && !(await call("entity", { entity })).alive) await control({ seek: step - 1 });
  select(entity);
}

/** Pauses, so that the answer is about what the page shows. */
export function ask(question: () => Promise<Why>): void {
  update({ asking: { error: null } });
  control({ paused: true })
    .then(question)
    .then(
      (why) => update({ whys: [...state.whys, why], asking: null }),
      (error) => update({ asking: { error: messageOf(error) } }),
    );
}

/** Asks how `entity` has died, or else how it came to be. */
export function askAbout(entity: Handle): void {
  ask(async () =>
    call((await call("entity", { entity })).alive ? "why_spawned" : "why_despawned", { entity }),
  );
}

export function togglePlot(place: Place): void {
  const others = state.plots.filter((plot) => keyOf(plot) !== keyOf(place));
  update({ plots: others.length === state.plots.length ? [...others, place] : others });
}

export function applyTheme(theme = localStorage.getItem("theme")): void {
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  document.documentElement.dataset.theme = theme ?? preferred;
}

export function toggleTheme(): void {
  localStorage.setItem("theme", document.documentElement.dataset.theme === "dark" ? "light" : "dark");
  applyTheme();
  update({ revision: state.revision + 1 });
}
