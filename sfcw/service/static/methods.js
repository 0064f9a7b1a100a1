// A method is a scorer with a backend.

import { html } from "./dom.js";

export function methodsOf({ scorers, backends, providers }) {
  const label = (scorer, backend) => (backends.length > 1 || providers.length ? `${scorer} with ${backend}` : scorer);
  return backends.flatMap((backend) =>
    scorers.map((scorer) => ({
      name: `${scorer}/${backend}`,
      label: label(scorer, backend),
      labelWith: (other) => label(other, backend),
      query: { scorer, backend },
      costs: providers.includes(backend),
    })),
  );
}

export const methodOptions = (methods) => methods.map(({ name, label }) => html("option", { value: name }, label));

/** The method whose answers are the tagger's, unless only an LLM is on offer. */
export const taggingMethod = (about) =>
  methodsOf(about).find(({ query, costs }, place) => !costs && (place === 0 || query.backend === "thesaurus"));
