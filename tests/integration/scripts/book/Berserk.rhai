// Gets angry when it is hit, and works the anger off by running.
behavior(#{
    reads: "Speed",
    writes: ["Position", "Rage"],
    on: "Damage",
    state: #{ temper: 0.1 },
});

fn update(dt) {
    this.position.x += this.speed * (1.0 + this.rage.level) * dt;
    this.rage.level -= dt;
}

fn on_damage(damage) {
    this.rage.level += damage.amount * this.temper;
}
