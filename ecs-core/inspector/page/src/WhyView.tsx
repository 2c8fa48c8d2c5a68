// A chain of causes, in which each link leads to its moment.

import type { ComponentChildren, JSX } from "preact";
import { ask, control, seek, visit } from "./actions";
import { call, report } from "./api";
import type { Actor, Data, Handle, Why } from "./calls";
import { Empty, EntityLink, Problem, count, isHandle } from "./parts";
import { update, use } from "./store";

function At(props: { entity: Handle; definition?: string | null; step: number }): JSX.Element {
  return <EntityLink {...props} go={(entity) => report(visit(entity, props.step))} />;
}

function Inline({ data, step }: { data: Data; step: number }): JSX.Element {
  if (isHandle(data)) return <At entity={data} step={step} />;
  if (typeof data === "number") return <>{Number.isInteger(data) ? data : Number(data.toPrecision(5))}</>;
  if (typeof data !== "object" || data === null) return <>{JSON.stringify(data)}</>;
  const isList = Array.isArray(data);
  const items = Object.entries(data).map(([key, item], at) => (
    <span key={key}>
      {at > 0 && ", "}
      {!isList && `${key}: `}
      <Inline data={item} step={step} />
    </span>
  ));
  return <>{isList ? ["[", items, "]"] : ["{ ", items, " }"]}</>;
}

function By({ by: { kind, name, entity, definition }, step }: { by: Actor; step: number }): JSX.Element {
  const origin = (entity: Handle): void =>
    ask(() => control({ seek: step }).then(() => call("why_spawned", { entity })));
  return (
    <>
      {kind === "Script" && "the script "}
      <b>{name}</b>
      {entity && (
        <>
          {" on "}
          <At entity={entity} definition={definition} step={step} />
          <button
            class="small"
            aria-label={`Who spawned ${definition ?? entity}?`}
            onClick={() => origin(entity)}
          >
            who spawned it?
          </button>
        </>
      )}
    </>
  );
}

function Link({ step, children }: { step: number; children: ComponentChildren }): JSX.Element {
  return (
    <li>
      <button class="small moment" title="Go to this step" onClick={() => seek(step)}>
        step {count(step)}
      </button>
      <div>{children}</div>
    </li>
  );
}

function Chain({ why }: { why: Why }): JSX.Element {
  const { entity, definition, name, step, before, after, by } = why;
  const verb =
    why.happened !== "Changed" ? why.happened.toLowerCase() : !before ? "set" : after ? "changed" : "removed";
  return (
    <ol class="chain">
      <Link step={step}>
        <b>{name}</b>
        {name && entity && " of "}
        {entity && <At entity={entity} definition={definition} step={step} />} was {verb}{" "}
        {by.kind === "Start" ? "before the recording began" : ["by ", <By by={by} step={step} />]}
        {(before ?? after) && (
          <code class="change">
            {before && <Inline data={before.data} step={step} />}
            {before && after && " → "}
            {after && <Inline data={after.data} step={step} />}
          </code>
        )}
      </Link>
      {why.chain.map(({ step, what, value, target, by, amended_by }, at) => (
        <Link key={at} step={step}>
          <b class="what">{what}</b>
          {target && [" to ", <At entity={target} step={step} />]}, from <By by={by} step={step} />
          {amended_by.length > 0 && `, amended by ${amended_by.join(" and ")}`}
          {value?.data != null && (
            <code class="change">
              <Inline data={value.data} step={step} />
            </code>
          )}
        </Link>
      ))}
      {!why.whole && <p class="faint">That came from a timer, which was not followed further.</p>}
      {why.skimmed && (
        <p class="faint">
          A change that was undone within steps {why.skimmed.map(count).join(" to ")} would be missed.
        </p>
      )}
    </ol>
  );
}

export const closeWhy = (): void => update({ whys: [], asking: null });

export function WhyView(): JSX.Element | null {
  const [whys, asking] = [use("whys"), use("asking")];
  const why = whys.at(-1);
  if (!why && !asking) return null;
  const back = (): void => update({ whys: asking ? whys : whys.slice(0, -1), asking: null });
  return (
    <section class="why" aria-label="Why">
      <div class="bar">
        <h3 class="grow">Why</h3>
        {whys.length > (asking ? 0 : 1) && <button onClick={back}>Back</button>}
        <button onClick={closeWhy}>Close</button>
      </div>
      <div class="scroll">
        {asking ? (
          asking.error ? (
            <Problem text={asking.error} />
          ) : (
            <Empty>Replaying…</Empty>
          )
        ) : (
          why && <Chain why={why} />
        )}
      </div>
    </section>
  );
}
