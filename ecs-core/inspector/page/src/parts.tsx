// Small pieces that several panes use.

import type { ComponentChildren, JSX, RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Data, Handle, Named } from "./calls";
import { select } from "./store";

export const isHandle = (data: Data): data is Handle => typeof data === "string" && /^\d+v\d+$/.test(data);

export const count = (number: number): string => number.toLocaleString("en");

/** A colour that stays with the name. */
export function colourOf(name: string | null): string {
  const hue = [...(name ?? "")].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0) * 47) % 360, 0);
  return name === null ? "hsl(215 12% 55%)" : `hsl(${hue} 62% 54%)`;
}

/** The value of a variable of the style sheet. */
export const themed = (name: string): string => getComputedStyle(document.body).getPropertyValue(name);

export function EntityLink(
  props: Partial<Named> & { entity: Handle; go?: (entity: Handle) => void },
): JSX.Element {
  const follow = (event: MouseEvent): void => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    (props.go ?? select)(props.entity);
  };
  return (
    <a class="handle" href={`#entity=${props.entity}`} onClick={follow}>
      {props.definition && `${props.definition} `}
      {props.entity}
    </a>
  );
}

export function Empty(props: { children: ComponentChildren }): JSX.Element {
  return <p class="empty">{props.children}</p>;
}

export function Problem(props: { text: string | null | undefined }): JSX.Element | null {
  return props.text ? (
    <p class="problem" role="alert">
      {props.text}
    </p>
  ) : null;
}

export function Tabs<T extends string>(props: {
  all: readonly T[];
  chosen: T;
  choose: (tab: T) => void;
}): JSX.Element {
  return (
    <div class="tabs" role="tablist">
      {props.all.map((tab) => (
        <button key={tab} role="tab" aria-selected={tab === props.chosen} onClick={() => props.choose(tab)}>
          {tab.charAt(0).toUpperCase() + tab.slice(1)}
        </button>
      ))}
    </div>
  );
}

export function useSize(element: RefObject<Element | null>): [width: number, height: number] {
  const [size, setSize] = useState<[number, number]>([1, 1]);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      if (entry) setSize([entry.contentRect.width || 1, entry.contentRect.height || 1]);
    });
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return size;
}
