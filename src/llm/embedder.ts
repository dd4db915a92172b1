import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { PsifiError } from "../io/errors.ts";
import { cacheFolder } from "../io/installation.ts";
import type { Listener } from "../io/listener.ts";

export interface EmbeddingOptions extends Listener {
  /** Measures semantic overlap: `local`, or the base URL of an OpenAI-compatible server. */
  embeddings?: string;
  /** The model's name; for `local`, a Hugging Face name or a folder. Default for `local`: all-MiniLM-L6-v2. */
  embeddingModel?: string;
  /** The environment variable that holds the server's key. Without it, no key is sent. */
  embeddingKeyVariable?: string;
  /** False keeps the server's own words out of every message. */
  text?: boolean;
}

export interface Embedder {
  model: string;
  embed(texts: readonly string[]): Promise<number[][]>;
}

/** As much of @huggingface/transformers as is used; its own types are there only when it is installed. */
interface Transformers {
  pipeline(
    task: "feature-extraction",
    model: string,
    options: object,
  ): Promise<(texts: string[], options: object) => Promise<{ tolist(): number[][] }>>;
}

const PEER = "@huggingface/transformers";
const LOCAL_MODEL = "Xenova/all-MiniLM-L6-v2";
const TEXTS_A_BATCH = 32;

export async function openEmbedder(embeddings: string, options: EmbeddingOptions): Promise<Embedder> {
  if (embeddings === "local") return localEmbedder(options);
  const { embeddingModel: model, embeddingKeyVariable: apiKeyVariable, text, onNotice, onProgress } = options;
  if (!/^https?:\/\//i.test(embeddings)) {
    throw new PsifiError("--embeddings takes local, or a server's base URL such as http://localhost:8000/v1.");
  }
  if (!model) throw new PsifiError("Name the server's embedding model, with --embedding-model NAME.");
  const isOpenAi = URL.canParse(embeddings) && new URL(embeddings).host === "api.openai.com";
  // The labeler's key is for the labeler's server.
  const key = apiKeyVariable || isOpenAi ? { apiKeyVariable } : { apiKey: "" };
  const { LlmClient } = await import("./client.ts");
  const client = new LlmClient({ model, baseUrl: embeddings, ...key, text, onNotice, onProgress });
  return { model, embed: (texts) => client.embed(texts) };
}

async function localEmbedder({ embeddingModel: model = LOCAL_MODEL, onProgress }: EmbeddingOptions): Promise<Embedder> {
  const { pipeline }: Transformers = await import(PEER).catch((error: NodeJS.ErrnoException) => {
    const cause = error.code?.endsWith("MODULE_NOT_FOUND") ? "is not installed" : `did not load (${error.message})`;
    throw new PsifiError(
      `--embeddings local needs ${PEER}, which ${cause}. Install it beside psifi: npm install ${PEER}`,
    );
  });
  const isFolder = existsSync(model);
  const options = { dtype: "fp32", cache_dir: join(cacheFolder(), "models"), local_files_only: isFolder };
  const extract = await pipeline("feature-extraction", isFolder ? resolve(model) : model, options).catch(
    (error: Error) => {
      throw new PsifiError(
        `Cannot load the embedding model ${model}: ${error.message}\n` +
          "--embedding-model takes a Hugging Face name, or a folder with the tokenizer and onnx/model.onnx.",
      );
    },
  );
  return {
    model,
    async embed(texts) {
      const vectors: number[][] = [];
      while (vectors.length < texts.length) {
        const batch = texts.slice(vectors.length, vectors.length + TEXTS_A_BATCH);
        vectors.push(...(await extract(batch, { pooling: "mean" })).tolist());
        onProgress?.("Embedding", vectors.length, texts.length);
      }
      return vectors;
    },
  };
}
