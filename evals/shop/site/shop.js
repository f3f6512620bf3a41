// A grocer's stock, and all that a customer can do. The page's controls and its tools both use it.

export const STORES = ["Harbour Market", "Hill Street Pantry", "Orchard Co-op"];
export const DIETS = ["vegan", "gluten-free", "organic"];
export const SLOTS = ["Today 6-8 pm", "Tomorrow 9-11 am", "Tomorrow 6-8 pm"];
export const PRODUCTS = [
  ["Whole milk", 1.4, ["gluten-free"]],
  ["Oat milk", 2.1, ["vegan"]],
  ["Almond milk", 2.4, ["vegan", "gluten-free", "organic"]],
  ["Rye bread", 3.2, ["vegan"]],
  ["Seed bread", 4.1, ["vegan", "gluten-free"]],
  ["Brioche bread", 3.6, []],
  ["Eggs", 2.9, ["gluten-free", "organic"]],
  ["Lemons", 0.5, ["vegan", "gluten-free"]],
  ["Avocados", 1.2, ["vegan", "gluten-free", "organic"]],
  ["Cheddar", 4.5, ["gluten-free"]],
  ["Ground coffee", 6.8, ["vegan", "organic"]],
  ["Rice", 1.9, ["vegan", "gluten-free"]],
].map(([name, price, diets]) => ({ name, price, diets }));

/** The judge reads this, and the address's `start` sets it up. */
export const state = (globalThis.shop = {
  page: "products",
  store: STORES[0],
  query: "",
  diets: [],
  basket: {},
  slot: "",
  orders: [{ Rice: 2 }],
  ...JSON.parse(new URLSearchParams(location.search).get("start") ?? "{}"),
});

export const found = () =>
  PRODUCTS.filter(
    ({ name, diets }) =>
      name.toLowerCase().includes(state.query) && state.diets.every((it) => diets.includes(it)),
  );

function productNamed(words) {
  const stem = words.toLowerCase().replace(/s$/, "");
  const product = PRODUCTS.find(({ name }) => name.toLowerCase().replace(/s$/, "") === stem);
  if (!product) throw new Error(`There is no product "${words}".`);
  return product.name;
}

export function search(query, diets) {
  Object.assign(state, { page: "products", query: query.toLowerCase(), diets });
}

export function setQuantity(product, quantity) {
  if (quantity > 0) state.basket[productNamed(product)] = quantity;
  else delete state.basket[productNamed(product)];
}

export function add(product, quantity) {
  setQuantity(product, (state.basket[productNamed(product)] ?? 0) + quantity);
}

export function placeOrder() {
  if (!state.slot) throw new Error("Choose a delivery slot first.");
  Object.assign(state, { orders: [...state.orders, state.basket], basket: {}, page: "orders" });
}
