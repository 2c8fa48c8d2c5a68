attribute(#{ fields: #{ doses: 2, label: "mild", marks: [1.5, true] } });
fn constrain() { this.doses = max(this.doses, 0); }
fn notify(before) { if this.doses > 99 { throw "overdose"; } }
