import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { SPEEDS, control, seek, stepBy, togglePause, toggleTheme } from "./actions";
import { report } from "./api";
import { count } from "./parts";
import { update, use } from "./store";

const ICONS = {
  back: "M3 3h2v10H3zM13 3v10L6 8z",
  on: "M11 3h2v10h-2zM3 3v10l7-5z",
  play: "M4 2v12l10-6z",
  pause: "M3 2h4v12H3zM9 2h4v12H9z",
  theme: "M8 1a7 7 0 100 14A7 7 0 008 1zm0 1.500v11a5.500 5.500 0 000-11z",
};

function IconButton(props: {
  icon: keyof typeof ICONS;
  label: string;
  act: () => void;
  off?: boolean;
}): JSX.Element {
  return (
    <button aria-label={props.label} title={props.label} disabled={props.off} onClick={props.act}>
      <svg viewBox="0 0 16 16" width="14" height="14">
        <path d={ICONS[props.icon]} fill="currentColor" fill-rule="evenodd" />
      </svg>
    </button>
  );
}

export function TimeBar(): JSX.Element {
  const [status, schema, connection] = [use("status"), use("schema"), use("connection")];
  const [held, setHeld] = useState<number | null>(null);
  const { step = 0, steps = null, time = 0, paused = false, speed = 1 } = status ?? {};
  const scrub = (to: number): void => {
    setHeld(to);
    seek(to);
  };
  return (
    <header class="time">
      <h1 class={connection} title={connection}>
        {schema?.world ?? "Inspector"}
      </h1>
      <IconButton icon="back" label="Step back" off={!steps || !step} act={() => stepBy(-1)} />
      <IconButton icon={paused ? "play" : "pause"} label={paused ? "Play" : "Pause"} act={togglePause} />
      <IconButton icon="on" label="Step on" act={() => stepBy(1)} />
      <select
        aria-label="Speed"
        value={speed}
        onChange={(event) => report(control({ speed: Number(event.currentTarget.value) }))}
      >
        {[...new Set([...SPEEDS, speed])].map((it) => (
          <option key={it} value={it}>
            {it}×
          </option>
        ))}
      </select>
      {steps === null ? (
        <span class="grow faint">
          {status && "Record the game on a Timeline to go back, and to ask why."}
        </span>
      ) : (
        <input
          class="grow"
          type="range"
          aria-label="Step"
          max={steps}
          value={held ?? step}
          onInput={(event) => scrub(event.currentTarget.valueAsNumber)}
          onChange={() => setHeld(null)}
        />
      )}
      <output class="clock" aria-live="off">
        step {count(step)}
        {steps !== null && ` of ${count(steps)}`} · {time.toFixed(1)} s
      </output>
      <button
        disabled={steps === null || step === steps}
        title="Drops the later steps, as any edit in the past does"
        onClick={() => report(control({ drop_future: true, paused: false }))}
      >
        Play on from here
      </button>
      <IconButton icon="theme" label="Light or dark" act={toggleTheme} />
      <button aria-label="Keys" title="Keys" onClick={() => update({ dialog: "keys" })}>
        ?
      </button>
    </header>
  );
}
