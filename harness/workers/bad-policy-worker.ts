import { createWorker } from "@sentiglot/edge/worker";

const rules = [{ model: "toxicity", label: "toxic", block: 90 }];

export default createWorker({ policy: { policies: { default: { rules } } } });
