// Circles the nearest player in waves, fires in bursts, and blinks aside when it is hit.
// Run arena with `--assets ecs-examples/assets`, and edits here show at once.
behavior(#{
    writes: ["Position", "Heading", "Facing", "Trigger"],
    peeks: ["Position", "Player"],
    on: ["Attached", "Damage"],
    state: #{
        distance: 260.0, // The middle of its orbit.
        sway: 110.0,     // How far it swings in and out.
        blink: 150.0,    // How far it jumps when it is hit.
        spin: 1.0,       // 1 or -1: which way round it goes.
        clock: 0.0,
        blinked: -9.0,
    },
});

fn on_attached() {
    this.spin = pick([-1.0, 1.0]);
    this.clock = random(0.0, 6.0);
}

fn update(dt) {
    this.clock += dt;
    let prey = this.nearest_player();
    if prey == () {
        this.heading = [0, 0];
        this.trigger = false;
        return;
    }
    let wanted = this.distance + this.sway * sin(this.clock * 2.0);
    let inward = ((prey.gap - wanted) / 80.0).max(-1.0).min(1.0);
    let around = this.spin * (1.0 - 0.6 * inward.abs());
    this.heading = [prey.x * inward - prey.y * around, prey.y * inward + prey.x * around];
    this.facing = [prey.x, prey.y];
    this.trigger = prey.gap < 2.0 * this.distance && this.clock % 3.0 < 0.5;
}

fn on_damage(damage) {
    if damage.burn || this.clock - this.blinked < 1.5 {
        return;
    }
    this.blinked = this.clock;
    this.spin = -this.spin;
    this.position.x -= this.facing.y * this.spin * this.blink;
    this.position.y += this.facing.x * this.spin * this.blink;
}

// The direction of the nearest player and the gap to them, or `()` if nobody is left.
fn nearest_player() {
    let nearest = ();
    for other in others(["Player", "Position"]) {
        let x = other.position.x - this.position.x;
        let y = other.position.y - this.position.y;
        let gap = hypot(x, y);
        if gap > 0.0 && (nearest == () || gap < nearest.gap) {
            nearest = #{ x: x / gap, y: y / gap, gap: gap };
        }
    }
    nearest
}
