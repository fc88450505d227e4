export const EXHIBIT_RULES = [];
