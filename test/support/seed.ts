import fc from 'fast-check';

// Each run tries the same inputs, unless it is given another seed.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) });
