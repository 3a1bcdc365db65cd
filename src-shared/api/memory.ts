import { z } from 'zod';
import { Agent } from './fields.ts';
import { command, query, returns } from './operation.ts';
import { LineNumber } from './work.ts';

/** Who is asking, and from where. It comes from the hook or the MCP server, and never from the model. */
export const Asker = z.object({
  agent: Agent.optional(),
  cwd: z.string().max(4096),
  sessionId: z.string().max(200).optional(),
  /** Where the agent keeps the session. */
  file: z.string().max(4096).nullish(),
});
export type Asker = z.output<typeof Asker>;

const page = z.int().min(1).max(100).default(1).describe('For more results.');

function tool<Shape extends z.ZodRawShape>(summary: string, shape: Shape) {
  const input = z.object({ ...shape, asker: Asker });
  return { summary, input, output: returns<string>(), callers: ['agent'] as const };
}

/** The MCP tools. A model reads their summaries and their answers. */
export const memoryOperations = {
  'memory.search': query(
    tool(
      "Search the user's earlier chats with coding agents, and their notes. Gives excerpts, with ids for `read`.",
      {
        query: z
          .string()
          .min(1)
          .max(2000)
          .describe(
            'Keywords or a question. Also takes "a phrase", -word, agent:codex and after:2026-01-31.',
          ),
        page,
      },
    ),
  ),
  'memory.read': query(
    tool('Read a message with those around it, the end of a chat, or a note.', {
      id: z.string().min(1).max(1000).describe('The id of a message, chat or note.'),
      before: z.int().min(0).max(20).default(2).describe('How many earlier messages to include.'),
      after: z.int().min(0).max(20).default(3).describe('How many later messages to include.'),
      page: page.describe('For the rest of a long message or note.'),
    }),
  ),
  'memory.recent_chats': query(
    tool('List the latest chats of all agents.', {
      everywhere: z.boolean().default(false).describe('Include other projects, as far as the user allows.'),
      page,
    }),
  ),
  'memory.file_history': query(
    tool('List the chats that edited or read a file, newest first.', {
      path: z.string().min(1).max(1000).describe('The path, or its end, such as src/retry.ts.'),
      page,
    }),
  ),
  'memory.blame': query(
    tool("Name the chats that wrote a file's lines, newest first, with the prompt and the agent's reason.", {
      path: z.string().min(1).max(1000).describe('The path, in full or from the working folder.'),
      line: LineNumber.optional().describe('The first line. Left out, the whole file.'),
      lastLine: LineNumber.optional(),
    }),
  ),
  'memory.notes': query(tool("List all agents' notes about this project. Open one with `read`.", { page })),
  'memory.remember': command(
    tool('Save a decision or fact as a note for later sessions of all agents. Credentials are removed.', {
      text: z.string().trim().min(1).max(10_000).describe('The fact, worded so that it stands alone.'),
      title: z.string().trim().min(1).max(200).optional(),
    }),
  ),
};
