import { defineFamily } from "../../src/model/index.js";
import unchecked from "./unchecked.js";

export default defineFamily({ name: "ctrlvet", needs: ["pastLimit"], rules: [unchecked], account: () => [] });
