import type { ComponentChildren, JSX } from "preact";
import { ask } from "./actions";
import { call, change, report, usePolled } from "./api";
import type { Handle, Living } from "./calls";
import { Empty, EntityLink, Problem, colourOf, count } from "./parts";
import { update, use } from "./store";
import { Parts } from "./Values";

function Lines<T>(props: {
  title: string;
  items: T[];
  total?: number;
  line: (item: T) => ComponentChildren;
}): JSX.Element | null {
  const more = (props.total ?? 0) - props.items.length;
  return props.items.length === 0 ? null : (
    <section>
      <h3>{props.title}</h3>
      <ul>
        {props.items.map((item, at) => (
          <li key={at}>{props.line(item)}</li>
        ))}
        {more > 0 && <li class="faint">and {count(more)} more</li>}
      </ul>
    </section>
  );
}

function Origin({ entity }: { entity: Handle }): JSX.Element | null {
  return use("hasPast") ? (
    <button onClick={() => ask(() => call("why_spawned", { entity }))}>Origin</button>
  ) : null;
}

function Alive({ it }: { it: Living }): JSX.Element {
  const { entity, enabled } = it;
  const of = (role: string): Living["parts"] => it.parts.filter((part) => part.role === role);
  return (
    <>
      <div class="chips">
        <button onClick={() => update({ dialog: "send" })}>Send…</button>
        <button onClick={() => report(change("switch", { entity, enabled: !enabled }))}>
          Switch {enabled ? "off" : "on"}
        </button>
        <Origin entity={entity} />
        <button class="danger" onClick={() => report(change("despawn", { entity }))}>
          Despawn
        </button>
      </div>
      <Parts title="Attributes" entity={entity} parts={of("Attribute")} />
      <Parts title="Behaviors" entity={entity} parts={of("Behavior")} />
      <Lines
        title="States"
        items={it.states}
        line={({ machine, parts }) => `${machine}: ${parts.join(", ")}`}
      />
      <Lines
        title="Parent"
        items={it.parent ? [it.parent] : []}
        line={(parent) => <EntityLink {...parent} />}
      />
      <Lines
        title="Children"
        items={it.children}
        total={it.child_count}
        line={(child) => <EntityLink {...child} />}
      />
      <Lines
        title="Links"
        items={it.links}
        total={it.link_count}
        line={({ source, target, value }) => (
          <>
            {value.text} {source.entity === entity ? "to" : "from"}{" "}
            <EntityLink {...(source.entity === entity ? target : source)} />
          </>
        )}
      />
      <Lines
        title="Timers"
        items={it.timers}
        line={({ event, remaining, period }) =>
          `${event.text} in ${remaining.toFixed(2)} s${period === null ? "" : `, and every ${period.toFixed(2)} s`}`
        }
      />
    </>
  );
}

export function EntityView(): JSX.Element {
  const [entity, hasPast] = [use("entity"), use("hasPast")];
  const { answer, error } = usePolled("entity", entity === null ? null : { entity }, 100);
  const it = answer?.entity === entity ? answer : null;
  return (
    <aside class="pane entity" aria-label="Entity">
      {entity === null ? (
        <Empty>Choose an entity in the list or on the map.</Empty>
      ) : (
        <>
          <h2 class="bar">
            <i class="dot" style={{ background: colourOf(it?.alive ? it.definition : null) }} />
            {it?.alive && it.definition} <code>{entity}</code>
            {it?.alive && !it.enabled && <span class="faint">off</span>}
          </h2>
          <div class="scroll">
            <Problem text={error} />
            {it?.alive && <Alive it={it} />}
            {it?.alive === false && (
              <>
                <Empty>It is not alive at this step.</Empty>
                <div class="chips centred">
                  {hasPast && (
                    <button class="primary" onClick={() => ask(() => call("why_despawned", { entity }))}>
                      Why did it die?
                    </button>
                  )}
                  <Origin entity={entity} />
                </div>
              </>
            )}
          </div>
        </>
      )}
    </aside>
  );
}

export function Resources(): JSX.Element {
  const { answer, error } = usePolled("resources", {}, 200);
  const of = (role: string): Living["parts"] => answer?.parts.filter((part) => part.role === role) ?? [];
  return (
    <div class="scroll narrow">
      <div class="chips">
        <button onClick={() => update({ dialog: "send" })}>Send…</button>
      </div>
      <Problem text={error} />
      {answer?.parts.length === 0 && <Empty>The world has no resources or Systems.</Empty>}
      <Parts title="Resources" entity={null} parts={of("Resource")} />
      <Parts title="Systems" entity={null} parts={of("System")} />
    </div>
  );
}
