// The shop's WebMCP tools.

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

const text = { type: "string" };
const count = { type: "integer", minimum: 0 };
const object = (properties, required = Object.keys(properties)) => ({
  type: "object",
  properties,
  required,
});
const show = (page, result) => () => ((state.page = page), result());

const TOOLS = {
  search_products: [
    "Search the products by name, and optionally by diet.",
    object({ query: text, diets: { type: "array", items: { enum: DIETS } } }, ["query"]),
    ({ query, diets = [] }) => (search(query, diets), found()),
  ],
  choose_store: [
    "Shop at this store.",
    object({ store: { enum: STORES } }),
    ({ store }) => (state.store = store),
  ],
  add_to_basket: [
    "Add products to the basket.",
    object({
      items: { type: "array", items: object({ product: text, quantity: count }, ["product"]) },
    }),
    ({ items }) => (items.forEach((it) => add(it.product, it.quantity ?? 1)), state.basket),
  ],
  set_quantity: [
    "Set how many of a product the basket holds.",
    object({ product: text, quantity: count }),
    ({ product, quantity }) => (setQuantity(product, quantity), state.basket),
  ],
  remove_from_basket: [
    "Take a product out of the basket.",
    object({ product: text }),
    ({ product }) => (setQuantity(product, 0), state.basket),
  ],
  show_basket: ["Show the basket.", object({}), show("basket", () => state.basket)],
  show_past_orders: [
    "Show what was ordered before.",
    object({}),
    show("orders", () => state.orders),
  ],
  show_delivery: ["Show the delivery slots.", object({}), show("delivery", () => SLOTS)],
  choose_slot: [
    "Choose when the order is delivered.",
    object({ slot: { enum: SLOTS } }),
    ({ slot }) => (state.slot = slot),
  ],
  place_order: ["Buy what is in the basket.", object({}), () => (placeOrder(), "Ordered.")],
};

export function declareTools(draw) {
  for (const [name, [description, inputSchema, act]] of Object.entries(TOOLS)) {
    const execute = (input) => {
      const result = act(input);
      draw();
      return result;
    };
    const annotations = { consequentialHint: name === "place_order" };
    const context = document.modelContext ?? navigator.modelContext;
    context.registerTool({ name, description, inputSchema, annotations, execute });
  }
}
