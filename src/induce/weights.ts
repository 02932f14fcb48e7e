// Every tuned number of template induction. `npm run bench:accuracy` shows what a change does.

// Finding records and main text

// Selectors, rules and findings
