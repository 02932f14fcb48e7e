// Every word list of template induction.

// Page regions

// Field names, labels and links
