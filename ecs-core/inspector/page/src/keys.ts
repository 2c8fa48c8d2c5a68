// Keyboard control.

import { useEffect, useRef } from "preact/hooks";
import { state } from "./store";

type Bindings = Record<string, (event: KeyboardEvent) => unknown>;

/** Whether the element that has the focus has a use of its own for `key`. */
function isTaken(target: EventTarget | null, key: string): boolean {
  if (target instanceof HTMLInputElement && target.type === "search") return !/^Arrow(Up|Down)$/.test(key);
  if (target instanceof HTMLInputElement && target.type === "range") return /^(Arrow|Home|End)/.test(key);
  if (!(target instanceof Element)) return false;
  return target.matches("input, textarea, select") || (key === " " && target.matches("button:focus-visible"));
}

/** Binds keys, by their `KeyboardEvent.key`, for as long as the component is shown. */
export function useKeys(bindings: Bindings): void {
  const latest = useRef(bindings);
  latest.current = bindings;
  useEffect(() => {
    const press = (event: KeyboardEvent): void => {
      if (event.key === "Escape" && event.target instanceof HTMLInputElement) return event.target.blur();
      const act = latest.current[event.key];
      if (!act || state.dialog || event.ctrlKey || event.metaKey || event.altKey) return;
      if (isTaken(event.target, event.key)) return;
      event.preventDefault();
      act(event);
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, []);
}
