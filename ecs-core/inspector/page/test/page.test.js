// The page in headless Chromium, against arena and colony.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, photograph, start } from "./game.js";

const browser = await launch();
after(() => browser.close());

/** Fails the test on any error in the page, and on any request that leaves the game. */
async function open(t, game, colorScheme = "dark") {
  const page = await browser.newPage({ viewport: { width: 1360, height: 820 }, colorScheme });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  page.on("request", (it) => it.url().startsWith(new URL(game.url).origin) || faults.push(it.url()));
  t.after(async () => {
    await page.close();
    await game.stop();
    assert.deepEqual(faults, []);
  });
  await page.goto(game.url);
  return page;
}

/** Paused, after just `steps` steps. */
async function arena(steps) {
  const game = await start("arena");
  await game.call("control", { seek: 0, drop_future: true });
  await play(game, steps);
  return game;
}

async function play(game, steps) {
  const { step } = await game.call("control", { step: steps });
  while ((await game.call("status")).step < step + steps);
}

const find = async (game, query) => (await game.call("entities", { query })).rows[0]?.entity;
const button = (page, name) => page.getByRole("button", { name, exact: true });
const clockShows = (page, text) => page.locator(".clock").getByText(text).waitFor();

test("a dead player leads to the shot, and to the enemy that fired it", async (t) => {
  const game = await arena(30);
  const entity = await find(game, "def:player");
  await game.call("set", { entity, name: "Health", value: { max: 1 } });
  await game.call("set", { entity, name: "Steer", path: ["speed"], value: 0 });
  await game.call("set", { entity, name: "Weapon", path: ["pellets"], value: 0 });
  const gunner = await game.call("spawn", { definition: "gunner", overrides: { Position: [110, 60] } });
  await game.call("set", { ...gunner, name: "Steer", path: ["speed"], value: 0 });
  for (let round = 0; round < 30 && (await game.call("entity", { entity })).alive; round++)
    await play(game, 20);

  const page = await open(t, game);
  await page.getByRole("tab", { name: "Dead" }).click();
  await page.getByLabel("Search").fill("player");
  await page.getByRole("option", { name: "player" }).click();
  await button(page, "Why did it die?").click();
  const why = page.getByRole("region", { name: "Why" });
  await why.getByText(/Damage to .* from Bullet on plasma/).waitFor();

  await why.getByRole("link", { name: "plasma" }).click();
  await page.getByRole("heading", { name: /^plasma/ }).waitFor();
  await page.getByRole("tab", { name: "All" }).click();
  await page.getByLabel("Search").fill("");
  await page.getByRole("option", { name: "gunner" }).waitFor();
  await photograph(page, "why");
  await button(page, "Who spawned plasma?").click();
  await why
    .getByRole("link", { name: `gunner ${gunner.entity}` })
    .first()
    .click();
  await page.getByRole("heading", { name: `gunner ${gunner.entity}` }).waitFor();
  const { step, steps } = await game.call("status");
  assert.ok(step > 30 && step < steps - 20);
});

test("values are edited through their guards, and the place is in the URL", async (t) => {
  const game = await arena(200);
  const page = await open(t, game, "light");
  await page.getByRole("option", { name: "player" }).click();
  const lost = page.getByLabel("Health.lost", { exact: true });
  await lost.fill("plenty");
  await lost.press("Enter");
  await page.getByRole("alert").getByText("expected i32").waitFor();
  await button(page, "Show Position").click();
  await button(page, "Plot Position.0").click();
  await page.getByRole("figure", { name: "Position.0" }).locator("code").getByText(/\d/).waitFor();
  await photograph(page, "edit");
  await lost.fill("5000");
  await lost.press("Enter");
  await page.waitForFunction(() => document.querySelector("[aria-label='Health.lost']").value === "100");

  await page.reload();
  await page.getByRole("figure", { name: "Position.0" }).waitFor();
  await button(page, "Why Health.lost").click();
  await page.getByText("was changed by the host").waitFor();
  await button(page, "Send…").click();
  await page.getByLabel("Name", { exact: true }).selectOption("Heal");
  await page.getByLabel("Its value").fill("30");
  await button(page, "Send").click();
  await button(page, "Step on").click();
  await page.waitForFunction(() => document.querySelector("[aria-label='Health.lost']").value === "70");
  await button(page, "Switch off").click();
  await button(page, "Switch on").waitFor();
  await button(page, "Despawn").click();
  await page.getByText("It is not alive at this step.").waitFor();
});

test("keys, the bar and the map move through time and the world", async (t) => {
  const game = await arena(100);
  const page = await open(t, game);
  await clockShows(page, "step 100 of 100");
  await page.keyboard.press("Shift+ArrowLeft");
  await clockShows(page, "step 40 of 100");
  await page.getByLabel("Step", { exact: true }).fill("90");
  await clockShows(page, "step 90 of 100");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Space");
  await clockShows(page, "step 100 of 100");

  await page.keyboard.press("n");
  await page.getByLabel("Name", { exact: true }).selectOption("grunt");
  await page.getByLabel("Parts to add").fill('{ "Position": [3000, 0] }');
  await page.keyboard.press("Control+Enter");
  await page.getByRole("heading", { name: /^grunt/ }).waitFor();
  await page.keyboard.press("c");
  await page.getByRole("option").filter({ hasText: "player" }).click();
  await page.getByRole("heading", { name: /^player/ }).waitFor();
  await page.goBack();
  await page.getByRole("heading", { name: /^grunt/ }).waitFor();
  await page.keyboard.press("ArrowUp");
  await page.getByRole("heading", { name: /^grunt/ }).waitFor({ state: "detached" });
  await page.getByLabel("Map").click();
  await page.getByRole("heading", { name: /^grunt/ }).waitFor();
  await page.keyboard.press("t");
  assert.equal(await page.locator("html").getAttribute("data-theme"), "light");
});

test("the wiring has step times, and centres on a type", async (t) => {
  const page = await open(t, await start("arena"));
  await page.getByRole("tab", { name: "Wiring" }).click();
  await page.getByText(/Tick: \d+ µs/).waitFor();
  await photograph(page, "wiring");
  await page.locator(".node", { hasText: /^Mortal$/ }).click();
  await page.locator(".node.Attribute", { hasText: /^Health$/ }).waitFor();
  await photograph(page, "wiring-of-one");
  await page.keyboard.press("4");
  await page.getByText("No script has failed.").waitFor();
});

test("text from the game stays text", async (t) => {
  const game = await arena(5);
  const [entity, markup] = [await find(game, "def:player"), "<img src=x onerror=boom()>"];
  await game.call("set", { entity, name: "Weapon", path: ["shot"], value: markup });
  await game.call("set", { entity, name: "Trigger", value: true });
  const page = await open(t, game);
  await page.getByRole("option", { name: "player" }).click();
  await button(page, "Why Weapon.shot").click();
  await page.locator(".change").getByText(markup).waitFor();
  assert.equal(await page.locator("img").count(), 0);
});

test("the page finds the game again after a restart", async (t) => {
  const first = await arena(5);
  const page = await open(t, first);
  await page.getByRole("option", { name: "player" }).click();
  await first.stop();
  await page.getByText("The game is not running").waitFor();
  await photograph(page, "offline");
  const second = await arena(9);
  t.after(second.stop);
  await clockShows(page, "step 9 of 9");
  await page.getByRole("heading", { name: /^player/ }).waitFor();
  assert.ok(second.url !== first.url && page.url().startsWith(second.url));
  await assert.rejects(first.call("status"), /token/);
});

test("a large world has only its visible rows on the page", async (t) => {
  const game = await start("examples/colony", "--villages", "30");
  await game.call("control", { paused: true });
  const page = await open(t, game);
  const { entities } = await game.call("status");
  const { rows } = await game.call("entities", { offset: entities - 1 });
  await page.getByRole("option", { name: "gate" }).waitFor();
  await page.locator(".rows").evaluate((list) => list.scrollTo(0, 1e9));
  await page.getByRole("option", { name: rows[0].entity }).click();
  assert.ok(entities > 4000 && (await page.locator(".row").count()) <= 200);
  await page.getByText(/in view/).waitFor();
  await photograph(page, "colony");
});
