#!/usr/bin/env python3
"""Checks the macros in rust-analyzer: `me.` completes, also after a mistake, and correct code shows
no errors.

Needs `rust-analyzer`, `rust-src` and a matching `cargo` on the PATH, as in conda-forge's `rust`
and `rust-src`.
"""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROJECT = ROOT / "target" / "editor"
CORRECT = {
    "goblin": "tests/integration/goblin.rs",
    "groups": "tests/ui/passing/groups.rs",
    "scale": "tests/ui/passing/scale.rs",
    "cfgs": "tests/libraries/hygiene/src/cfgs.rs",
    "fields": "tests/libraries/hygiene/src/fields.rs",
    "generics": "tests/libraries/hygiene/src/generics.rs",
    "physics_source": "tests/libraries/physics/src/lib.rs",
}
TYPING = """use ecs_core::prelude::*;
#[attribute] struct Position { x: f32 }
#[attribute] struct Velocity(f32);
#[attribute(watched)] #[derive(Clone, PartialEq)] struct Health(i32);
#[%s] struct Logic;
impl Update for Logic {
    fn update(&mut self, mut me: Me<Self>, cx: &mut Cx<Self>) {
        %s
    }
}
#[world(attributes = (Position, Velocity, Health), schedule = Logic)] struct Game;
"""
BEHAVIOR = "behavior(reads = Velocity, writes = (Position, Health))"
# The macro, the line being typed, and what must be offered at its end.
COMPLETIONS = [
    (BEHAVIOR, "me.", {"position", "velocity", "health"}),
    (BEHAVIOR, "me.position.", {"x"}),
    (BEHAVIOR, "me.health.", {"modify", "set"}),
    (BEHAVIOR, "cx.", {"dt", "entity"}),
    (BEHAVIOR, "Game::new().", {"spawn", "tick"}),
    ("system(writes = Position)", "me.position.", {"get_mut", "get_pair_mut"}),
    ("behavior(reads(Velocity), wirtes = Position)", "me.", {"position", "velocity"}),
    ("behavior(reads = Velocity, writes = )", "me.", {"velocity"}),
]


def write_project():
    (PROJECT / "src").mkdir(parents=True, exist_ok=True)
    paths = {"ecs-core": "ecs-core", "physics": "tests/libraries/physics", "combat": "tests/libraries/combat"}
    manifest = '[package]\nname = "editor"\nedition = "2024"\n[workspace]\n[dependencies]\n'
    manifest += "".join(f'{name} = {{ path = "../../{path}" }}\n' for name, path in paths.items())
    (PROJECT / "Cargo.toml").write_text(manifest)
    files = {name: (ROOT / path).read_text() for name, path in CORRECT.items()}
    files["wrong"] = TYPING % (BEHAVIOR, "me.armor;")
    for at, (macro, line, _) in enumerate(COMPLETIONS):
        files[f"typing{at}"] = TYPING % (macro, line)
    files["lib"] = "".join(f"mod {name};\n" for name in files)
    for name, text in files.items():
        (PROJECT / "src" / f"{name}.rs").write_text(text)


class Server:
    def __init__(self):
        self.process = subprocess.Popen(["rust-analyzer"], cwd=PROJECT, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.requests = 0
        options = {"checkOnSave": False, "cachePriming": {"enable": False}, "diagnostics": {"experimental": {"enable": True}}}
        capabilities = {"experimental": {"serverStatusNotification": True}, "textDocument": {"diagnostic": {}}}
        self.ask("initialize", rootUri=PROJECT.as_uri(), capabilities=capabilities, initializationOptions=options)
        self.send(method="initialized", params={})
        while not self.receive().get("params", {}).get("quiescent"):
            pass

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self):
        header = self.process.stdout.readline()
        if not header:
            sys.exit("rust-analyzer ended")
        self.process.stdout.readline()
        return json.loads(self.process.stdout.read(int(header.split()[1])))

    def ask(self, method, **params):
        self.requests += 1
        self.send(id=self.requests, method=method, params=params)
        while True:
            message = self.receive()
            if "method" not in message and message["id"] == self.requests:
                return message["result"]

    def about(self, name, method, **params):
        return self.ask(method, textDocument={"uri": (PROJECT / "src" / f"{name}.rs").as_uri()}, **params)

    def errors(self, name):
        items = self.about(name, "textDocument/diagnostic")["items"]
        return [f"{item['range']['start']['line'] + 1}: {item['message']}" for item in items if item["severity"] == 1]


def check(server):
    """Yields the name of each check, and what is wrong."""
    for at, (macro, line, wanted) in enumerate(COMPLETIONS):
        position = {"line": 7, "character": 8 + len(line)}
        offers = server.about(f"typing{at}", "textDocument/completion", position=position) or {"items": []}
        yield f"`{line}` under #[{macro}]", wanted - {item["filterText"] for item in offers["items"]}
    for name, path in CORRECT.items():
        yield f"no errors in {path}", server.errors(name)
    yield "a real mistake is marked", not server.errors("wrong")


def main():
    write_project()
    server = Server()
    try:
        results = list(check(server))
    finally:
        server.process.kill()
    for name, wrong in results:
        print(f"FAILED {name}: {wrong}" if wrong else f"ok {name}")
    sys.exit(any(wrong for _, wrong in results))


main()
