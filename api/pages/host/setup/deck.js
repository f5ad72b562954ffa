export const deckStep = () => ({});
