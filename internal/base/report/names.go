package report

// NamesShown is how many tags or files a title or a warning names before it counts the rest.
const NamesShown = 3
