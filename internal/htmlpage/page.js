"use strict";
const main = document.querySelector("main");
const form = document.querySelector("form");
const fields = [...form.querySelectorAll("[name]")];
const field = (name) => fields.find((each) => each.name === name);
const valueOf = (control) => (!control || (control.type === "checkbox" && !control.checked) ? "" : control.value);
const articles = [...document.querySelectorAll("article")];
const isRelease = (article) => "component" in article.dataset;
// An upgrade guide starts with an article that is no release.
const isGuide = !articles.every(isRelease);
const componentOf = new Map(articles.map((article) => [article.id, article.dataset.component]));
// The options of a component run from its highest version down.
const rank = new Map([...(field("from")?.options ?? [])].map((option, at) => [option.value, at]));

// An item is what a filter keeps or hides whole: an entry, or any other block of text.
// Its owners are the lists around it and the headings above it. They show while one of their items does.
const items = [];
const owners = new Set(articles);
// providersOf has, for each pull request, the providers under which releases list it.
const providersOf = new Map();

function collect(parent, above, article, title) {
  let headings = [];
  let afterList = false;
  for (const element of parent.children) {
    if (element.matches("header, summary")) continue;
    if (/^H\d$/.test(element.tagName)) {
      headings = [...headings.filter((heading) => heading.tagName < element.tagName), element];
      owners.add(element);
      afterList = false;
    } else if (element.matches("ul, ol, details") || (!element.dataset.kind && element.querySelector("[data-kind]"))) {
      owners.add(element);
      collect(element, [...above, ...headings, element], article, title);
      afterList = true;
    } else {
      // Some notes link to a pull request without showing its number.
      const linked = [...element.querySelectorAll("a")].flatMap((link) => link.pathname.match(/(?<=\/)\d+$/) ?? []);
      const text = ` ${title} ${element.dataset.provider ?? ""} ${element.textContent} #${linked.join(" #")}`;
      const numbers = isGuide ? (text.match(/(?<=[#!])\d+/g) ?? []) : [];
      // Prose after a list, such as the release's image, is no longer the heading's.
      const own = afterList && !element.dataset.kind ? [] : headings;
      items.push({ element, article, numbers, owners: [...above, ...own], text: fold(text) });
      for (const number of element.dataset.provider && isRelease(article) ? numbers : []) {
        providersOf.set(number, [...(providersOf.get(number) ?? []), element.dataset.provider]);
      }
    }
  }
}

function fold(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

// wordsOf reads "PR 12", and the address of a pull request, a commit or a release, as what they name.
function wordsOf(query) {
  return fold(query)
    .replace(/https?:\S+?\/(?:pulls?|merge_requests|issues)\/(\d+)\S*/g, "$1")
    .replace(/https?:\S+?\/commit\/([\da-f]{7})\S*/g, "$1")
    .replace(/https?:\S+?\/(?:releases\/tag|-\/releases|-\/tags)\/(\S+)/g, (_, tag) => decoded(tag))
    .replace(/(?<!\S)(?:pr|mr|pull|(?:pull|merge) request|issue)\s*[#!]?(\d+)(?!\S)/g, "$1")
    .split(/\s+/).filter(Boolean);
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // a stray % stands for itself
  }
}

// A number or a version matches only whole, so that #12 does not find #123, nor 1.8.1 find 1.8.10.
function matcher(word) {
  const whole = (before, text) => new RegExp(`${before}${text.replace(/[^\w\s]/g, "\\$&")}(?!\\d)`);
  if (/^[#!]?\d+$/.test(word)) {
    const number = whole(/^\d/.test(word) ? "\\D" : "", word);
    return ({ text }) => number.test(text);
  }
  const [, name, version] = word.match(/^(.*?)[-_/@]?v?(\d+\.\d.*)$/) ?? [];
  if (!version) return ({ text }) => text.includes(word);
  const tagged = articles.find(({ dataset }) => dataset.tag?.toLowerCase() === word);
  const pattern = whole("[^\\d.]", version);
  return ({ text, article }) => (name && tagged ? article === tagged : text.includes(name) && pattern.test(text));
}

// In a guide, a provider's users also need General's changes, and all that is not known to be another's.
function concerns({ element, numbers }, provider) {
  if (!isGuide) return element.dataset.provider === provider;
  const wanted = (name) => name === provider || name === "General";
  const own = element.dataset.provider ?? "General";
  return own === provider ||
    (wanted(own) && (!numbers.length || numbers.some((number) => providersOf.get(number)?.some(wanted) ?? true)));
}

function show(element, visible) {
  if (element.hidden === visible) element.hidden = !visible;
}

function count(n, one, many) {
  return `${n.toLocaleString("en")} ${n === 1 ? one : many}`;
}

function apply() {
  const state = Object.fromEntries(fields.map((control) => [control.name, valueOf(control)]));
  const words = wordsOf(state.q).map(matcher);
  const narrowed = Boolean(words.length || state.provider || state.kind || state.breaking);
  const ranged = Boolean(state.from || state.to);
  const ends = [state.to ? rank.get(state.to) : 0, state.from ? rank.get(state.from) : Infinity].sort((a, b) => a - b);
  const chosen = new Set(articles.filter((article) => !isRelease(article) ||
    ((!state.component || article.dataset.component === state.component) &&
    (!ranged || (rank.get(article.id) >= ends[0] && rank.get(article.id) <= ends[1])))));

  const visible = new Set(narrowed ? [] : [...owners].filter((owner) => chosen.has(owner) || !componentOf.has(owner.id)));
  let [entries, others] = [0, 0];
  for (const item of items) {
    if (!chosen.has(item.article)) continue;
    const data = item.element.dataset;
    const kept = (!state.provider || concerns(item, state.provider)) && (!state.kind || data.kind === state.kind) &&
      (!state.breaking || "breaking" in data) && words.every((matches) => matches(item));
    show(item.element, kept);
    if (!kept) continue;
    item.owners.forEach((owner) => visible.add(owner));
    if (data.kind && isRelease(item.article)) entries++;
    else others++;
  }
  for (const owner of owners) {
    show(owner, visible.has(owner));
    // A match must not stay folded away. What was opened for one is closed again after.
    if (owner.tagName === "DETAILS" && (narrowed ? !owner.open : owner.dataset.opened)) {
      owner.open = narrowed;
      owner.dataset.opened = narrowed ? "1" : "";
    }
  }
  for (const link of document.querySelectorAll("nav a")) show(link, visible.has(targetOf(link.hash)));
  // Releases stand by date, which mixes release lines.
  const order = ranged && !isGuide ? articles.toSorted((a, b) => rank.get(a.id) - rank.get(b.id)) : articles;
  if (order.some((article, at) => main.children[at] !== article)) main.prepend(...order);

  const shown = articles.filter((article) => visible.has(article));
  const releases = count(shown.filter(isRelease).length, "release", "releases");
  const counts = entries || !narrowed || !others ? [`${count(entries, "entry", "entries")} in ${releases}`] : [];
  if (narrowed && others) counts.push(count(others, `${entries ? "other " : ""}line`, `${entries ? "other " : ""}lines`));
  form.querySelector("output").value = counts.join(", and ");
  show(document.querySelector(".nothing"), shown.length === 0);
  tell(isGuide && ranged ? ["The summary still covers the whole upgrade."] : []);
}

const remarks = document.querySelector(".remarks");

function tell(sentences) {
  remarks.textContent = sentences.join(" ");
  show(remarks, sentences.length > 0);
}

// Versions compare only within a component: choosing one chooses its component, and the other way round drops it.
function reconcile(changed) {
  const component = field("component");
  if (!component) return;
  const ends = [field("from"), field("to")];
  if (ends.includes(changed) && changed.value) component.value = componentOf.get(changed.value);
  for (const end of ends) {
    if (end.value && componentOf.get(end.value) !== component.value) end.value = "";
    for (const group of end.querySelectorAll("optgroup")) {
      const own = !component.value || componentOf.get(group.firstChild.value) === component.value;
      show(group, own);
      for (const option of group.children) option.disabled = !own; // typing finds hidden options too
    }
  }
}

const loosely = (text) => fold(text).replace(/^v(?=\d)/, "").replace(/[^\p{L}\p{N}.]+/gu, "-");

// releaseNamed takes an anchor, a tag or a version. Of several components' versions it prefers the chosen one's.
function releaseNamed(name) {
  const named = articles.filter(({ id, dataset }) =>
    [id, dataset.version ?? ""].some((own) => own && loosely(own) === loosely(name)));
  return named.find(({ id }) => id === name) ??
    named.find(({ dataset }) => dataset.component === valueOf(field("component"))) ??
    named.toSorted((a, b) => rank.get(a.id) - rank.get(b.id))[0];
}

function targetOf(hash) {
  const name = decoded(hash.slice(1));
  return name ? (document.getElementById(name) ?? releaseNamed(name)) : undefined;
}

// take sets a field from the URL, and reports whether the value means anything here.
function take(control, typed) {
  if (control.type === "checkbox") {
    control.checked = /^(1|true|yes|on)$/i.test(typed);
    return control.checked || /^(0|false|no|off|)$/i.test(typed);
  }
  if (!control.options || !typed) control.value = typed;
  else if (["from", "to"].includes(control.name)) control.value = releaseNamed(typed)?.id ?? "";
  else control.value = [...control.options].find((o) => [o.value, o.text].some((name) => loosely(name) === loosely(typed)))?.value ?? "";
  if (control.selectedIndex < 0) control.value = "";
  return !typed || control.value !== "";
}

function readURL() {
  const query = new URLSearchParams(location.search);
  const ignored = [];
  for (const name of ["q", "component", "provider", "kind", "breaking", "from", "to"]) {
    const typed = query.get(name) ?? "";
    if (field(name) ? !take(field(name), typed) : typed) ignored.push(name);
  }
  const ends = ["from", "to"].filter((name) => valueOf(field(name)));
  reconcile(field(ends[0]));
  ignored.push(...ends.filter((name) => !valueOf(field(name))));
  apply();
  const sentences = ignored.map((name) => `This page can't filter by ${name} “${query.get(name)}”, so that is ignored.`);
  const target = targetOf(location.hash);
  if (target?.hidden) {
    for (const control of fields) take(control, "");
    reconcile();
    apply();
    history.replaceState(null, "", currentURL(location.hash));
    sentences.push("The filters hid the release that the link leads to, so they are cleared.");
  } else if (location.hash.length > 1 && !target) {
    sentences.push(`This page has no release “${decoded(location.hash.slice(1))}”.`);
  }
  if (sentences.length) tell(sentences);
  // The place that the browser remembers may be from another layout, as with the index open.
  history.scrollRestoration = target ? "manual" : "auto";
  target?.scrollIntoView();
  typing = false;
}

function currentURL(hash) {
  const url = new URL(location.href);
  url.hash = hash;
  for (const control of fields) {
    if (valueOf(control)) url.searchParams.set(control.name, valueOf(control));
    else url.searchParams.delete(control.name);
  }
  return url;
}

// Each choice is a step for Back, and so is a search, however many keys it takes.
let typing = false;

function update(changed) {
  reconcile(changed);
  const url = currentURL("");
  if (typing && changed === field("q")) history.replaceState(null, "", url);
  else if (url.href !== location.href) history.pushState(null, "", url);
  typing = changed === field("q");
  history.scrollRestoration = "auto";
  apply();
  if (main.getBoundingClientRect().top < 0) scrollTo(0, 0);
}

for (const article of articles) {
  collect(article, [article], article, `${article.querySelector("h2").textContent} ${article.dataset.component ?? ""}`);
}
const toFilters = document.querySelector(".to-filters");
form.hidden = false;
form.addEventListener("input", (event) => update(event.target));
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", () => setTimeout(update)); // the fields are cleared after this event
new IntersectionObserver((seen) => show(toFilters, !seen.at(-1).isIntersecting)).observe(form);
toFilters.addEventListener("click", () => {
  scrollTo(0, 0);
  form.focus(); // not the search box, whose keyboard would cover the rest
});
addEventListener("popstate", readURL);
addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && event.target !== field("q")) {
    event.preventDefault();
    field("q").focus();
  }
});
readURL();
