// The shop's pages. With `tools` in its address, it also declares WebMCP tools.

import {
  DIETS,
  SLOTS,
  STORES,
  add,
  found,
  placeOrder,
  search,
  setQuantity,
  state,
} from "./shop.js";
import { declareTools } from "./tools.js";

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const button = (label, act, more) =>
  make("button", { onclick: () => (act(), draw()), ...more }, label);
const labelled = (label, input) => make("label", {}, make("input", input), label);
const row = (...cells) => make("tr", {}, ...cells.map((cell) => make("td", {}, cell)));

function products() {
  const onsubmit = (event) => {
    event.preventDefault();
    const fields = new FormData(event.target);
    search(fields.get("query"), fields.getAll("diet"));
    draw();
  };
  const box = (value) =>
    labelled(value, {
      type: "checkbox",
      name: "diet",
      value,
      checked: state.diets.includes(value),
    });
  const field = { type: "search", name: "query", value: state.query, ariaLabel: "Search products" };
  const card = ({ name, price }) =>
    make(
      "li",
      {},
      make("h3", {}, name),
      make("p", {}, `$${price.toFixed(2)} · ${state.basket[name] ?? 0} in basket`),
      button("Add", () => add(name, 1)),
    );
  const parts = [make("input", field), ...DIETS.map(box), make("button", {}, "Search")];
  const about = state.query ? `${found().length} results for ${state.query}` : "All products";
  return [
    make("form", { onsubmit }, ...parts),
    make("p", {}, about),
    make("ul", {}, ...found().map(card)),
  ];
}

function stores() {
  const choice = (store) =>
    store === state.store ? "Your store" : button("Shop here", () => (state.store = store));
  return [make("table", {}, ...STORES.map((store) => row(store, choice(store))))];
}

function basket() {
  const line = ([name, quantity]) =>
    row(
      name,
      button("−", () => add(name, -1), { ariaLabel: "One fewer" }),
      String(quantity),
      button("+", () => add(name, 1), { ariaLabel: "One more" }),
      button("Remove", () => setQuantity(name, 0)),
    );
  return [make("table", {}, ...Object.entries(state.basket).map(line))];
}

function delivery() {
  const onchange = (event) => ((state.slot = event.target.value), draw());
  const radio = (value) =>
    make(
      "p",
      {},
      labelled(value, {
        type: "radio",
        name: "slot",
        value,
        checked: value === state.slot,
        onchange,
      }),
    );
  return [...SLOTS.map(radio), button("Place order", placeOrder, { disabled: !state.slot })];
}

function orders() {
  const items = (order) => Object.entries(order).map(([name, quantity]) => `${quantity} × ${name}`);
  return state.orders.map((order, at) =>
    make("p", {}, `Order ${at + 1}: ${items(order).join(", ")}`),
  );
}

function draw() {
  const heading = make("h1", {}, `${state.store}: ${state.page}`);
  const content = { products, stores, basket, delivery, orders }[state.page]();
  document.querySelector("main").replaceChildren(heading, ...content);
}

for (const link of document.links) link.onclick = () => ((state.page = link.hash.slice(1)), draw());
if (new URLSearchParams(location.search).has("tools")) declareTools(draw);
draw();
