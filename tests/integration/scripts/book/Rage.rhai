attribute(#{
    fields: #{ level: 0.0, most: 3.0 },
    posts: "Enraged",
});

event("Enraged", #{ fields: #{ from: 0.0 } });

fn constrain() {
    this.level = this.level.max(0.0).min(this.most);
}

fn notify(before) {
    if before.level < this.most && this.level == this.most {
        post("Enraged", #{ from: before.level });
    }
}
