// Calling the game, and finding it again after a restart.

import { useEffect, useState } from "preact/hooks";
import type { Answer, Arguments, Name } from "./calls";
import { type Connection, state, update, use } from "./store";

let token = new URLSearchParams(location.search).get("token") ?? "";

/** The game cannot be reached, which the page shows as a whole. */
export class Unreachable extends Error {}

function lose(connection: Connection): never {
  if (state.connection !== connection) update({ connection });
  throw new Unreachable("The game does not answer.");
}

export async function call<N extends Name>(name: N, args: Arguments<N>, mayRenew = true): Promise<Answer<N>> {
  const request = {
    method: "POST",
    headers: { Authorization: `Bearer ${token}` },
    body: JSON.stringify(args),
  };
  const response = await fetch(`/api/${name}`, request).catch(() => lose("offline"));
  const answer: unknown = await response.json().catch(() => lose("offline"));
  if (response.status === 401) {
    if (!mayRenew) lose("locked");
    await renew();
    // Whatever was asked was meant for the run before.
    throw new Unreachable("The game has been restarted.");
  }
  if (response.status === 503) lose("busy");
  if (!response.ok) throw new Error((answer as { error: string }).error);
  if (state.connection !== "live") update({ connection: "live" });
  return answer as Answer<N>;
}

async function renew(): Promise<void> {
  token = (await call("token", {}, false)).token;
  history.replaceState(null, "", `?token=${token}${location.hash}`);
  update({ whys: [], asking: null, revision: state.revision + 1 });
}

/** A call that changes the game. */
export async function change<N extends Name>(name: N, args: Arguments<N>): Promise<Answer<N>> {
  try {
    return await call(name, args);
  } finally {
    update({ revision: state.revision + 1 });
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Lets `work` run on, and shows its failure. */
export function report(work: Promise<unknown>): void {
  work.catch((error) => update({ toast: messageOf(error) }));
}

export interface Polled<T> {
  /** The last answer, which may be for earlier arguments. */
  answer: T | null;
  error: string | null;
}

/**
 * Calls again `pause` milliseconds after each answer, and at once when the arguments or the game have
 * changed. One call is under way at a time, and none while the tab is hidden.
 */
export function usePolled<N extends Name>(
  name: N,
  args: Arguments<N> | null,
  pause: number,
): Polled<Answer<N>> {
  const [polled, setPolled] = useState<Polled<Answer<N>>>({ answer: null, error: null });
  const [poller] = useState(() => ({ args, isStale: false, wake: (): void => {} }));
  poller.args = args;
  useEffect(() => {
    poller.isStale = true;
    poller.wake();
  }, [JSON.stringify(args), use("revision")]);
  useEffect(() => {
    let isShown = true;
    const run = async (): Promise<void> => {
      while (isShown) {
        poller.isStale = false;
        if (poller.args && !document.hidden) {
          await call(name, poller.args).then(
            (answer) => setPolled({ answer, error: null }),
            (error) => error instanceof Unreachable || setPolled({ answer: null, error: messageOf(error) }),
          );
        }
        if (poller.isStale) continue;
        await new Promise<void>((wake) => {
          poller.wake = wake;
          setTimeout(wake, state.connection === "live" ? pause : 500);
        });
      }
    };
    void run();
    return () => (isShown = false);
  }, [name, pause]);
  return polled;
}
