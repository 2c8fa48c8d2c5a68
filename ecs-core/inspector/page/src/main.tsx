import { type JSX, render } from "preact";
import { useEffect } from "preact/hooks";
import { applyTheme, askAbout, changeSpeed, seek, stepBy, togglePause, toggleTheme } from "./actions";
import { usePolled } from "./api";
import { Dialogs } from "./Dialogs";
import { EntityList } from "./EntityList";
import { EntityView, Resources } from "./EntityView";
import { useKeys } from "./keys";
import { MapView } from "./MapView";
import { Tabs, count } from "./parts";
import { Plots } from "./Plots";
import { VIEWS, state, update, use } from "./store";
import "./style/theme.css";
import "./style/shared.css";
import "./style/entities.css";
import "./style/views.css";
import { TimeBar } from "./TimeBar";
import { WhyView, closeWhy } from "./WhyView";
import { Problems, Wiring } from "./Wiring";

const TROUBLES = {
  connecting: null,
  live: null,
  busy: "The game is not polling the inspector. It may be loading, or stopped in a debugger.",
  offline: "The game is not running. This page will find it when it starts again.",
  locked: "This page's token is too old. Open the address that the game has printed.",
};

/** Keeps the status and the schema in the store, and says what is amiss. */
function Notices(): JSX.Element {
  const [{ answer: polled }, { answer: schema }] = [
    usePolled("status", {}, 100),
    usePolled("schema", {}, 4000),
  ];
  useEffect(() => update({ status: polled, hasPast: polled?.steps != null }), [polled]);
  useEffect(() => {
    update({ schema });
    document.title = `${schema?.world ?? "ecs-core"} · Inspector`;
  }, [JSON.stringify(schema)]);
  const [status, toast, connection] = [use("status"), use("toast"), use("connection")];
  useEffect(() => {
    const timer = setTimeout(() => update({ toast: null }), 5000);
    return () => clearTimeout(timer);
  }, [toast]);
  const [trouble, later] = [
    TROUBLES[connection] ?? status?.problem,
    (status?.steps ?? 0) - (status?.step ?? 0),
  ];
  return (
    <footer class={trouble ? "notices trouble" : "notices"}>
      <span class="grow" role="status">
        {trouble ??
          toast ??
          (later > 0 && `This is the past. An edit here drops what follows: ${count(later)} steps.`)}
      </span>
      {status && `${count(status.entities)} entities`}
    </footer>
  );
}

function Page(): JSX.Element {
  const view = use("view");
  useKeys({
    " ": togglePause,
    ArrowLeft: (event) => stepBy(event.shiftKey ? -60 : -1),
    ArrowRight: (event) => stepBy(event.shiftKey ? 60 : 1),
    Home: () => state.hasPast && seek(0),
    End: () => state.hasPast && seek(Infinity),
    "[": () => changeSpeed(-1),
    "]": () => changeSpeed(1),
    w: () => state.entity && askAbout(state.entity),
    n: () => update({ dialog: "spawn" }),
    e: () => update({ dialog: "send" }),
    t: toggleTheme,
    "?": () => update({ dialog: "keys" }),
    Escape: closeWhy,
    ...Object.fromEntries(VIEWS.map((view, at) => [at + 1, () => update({ view })])),
  });
  const View = { map: MapView, wiring: Wiring, resources: Resources, problems: Problems }[view];
  return (
    <>
      <TimeBar />
      {view !== "wiring" && <EntityList />}
      <main class={`pane ${view === "wiring" ? "wide" : ""}`}>
        <div class="bar">
          <Tabs all={VIEWS} chosen={view} choose={(view) => update({ view })} />
        </div>
        <div class="view">
          <View />
        </div>
        <WhyView />
        <Plots />
      </main>
      {view !== "wiring" && <EntityView />}
      <Notices />
      <Dialogs />
    </>
  );
}

applyTheme();
render(<Page />, document.body);
