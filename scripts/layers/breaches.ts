import { cruise } from 'dependency-cruiser';
import type { ICruiseResult } from 'dependency-cruiser';

/** The folders of `src-main`. Each may import only those before it. */
const LAYERS = ['platform', 'text', 'archive', 'agents', 'features', 'app'];

/** An import. Its two ends are parts of a layer: a folder with all below it, such as `archive/chats`, or a loose file. */
interface Import {
  from: string;
  to: string;
  description: string;
}

/** The imports under `root` that break the layers, each with the reason. */
export async function breachesIn(root: string): Promise<string[]> {
  const imports = (await importsIn(root)).filter(({ from, to }) => from !== to);
  const withinLayers = imports.filter(({ from, to }) => layerOf(from) === layerOf(to));
  return imports.flatMap((found) => {
    const fault = faultOf(found, withinLayers);
    return fault ? `${found.description}: ${fault}` : [];
  });
}

const layerOf = (part: string) => part.split('/')[0] as string;

function faultOf({ from, to }: Import, withinLayers: Import[]): string | undefined {
  const [user, used] = [layerOf(from), layerOf(to)];
  const stranger = [user, used].find((layer) => !LAYERS.includes(layer));
  if (stranger) return `${stranger} is not one of the layers`;
  if (LAYERS.indexOf(used) > LAYERS.indexOf(user)) return `${user} comes before ${used}`;
  if (user === 'agents' && used === 'archive') return 'agents know nothing of the archive';

  // dependency-cruiser's own rule for folders misses a cycle that passes through a subfolder.
  const reached = new Set([to]);
  for (const part of reached) {
    for (const next of withinLayers) if (next.from === part) reached.add(next.to);
  }
  return reached.has(from) ? `${from} and ${to} form a cycle` : undefined;
}

async function importsIn(root: string): Promise<Import[]> {
  const { output } = await cruise(['.'], {
    baseDir: root,
    // Tests, and whatever is outside the root.
    exclude: ['\\.test\\.ts$', '(^|/)testing/', '^\\.\\./'],
    // Imports of types count too.
    tsPreCompilationDeps: true,
  });
  const partOf = (file: string) => file.split('/', 2).join('/');
  return (output as ICruiseResult).modules.flatMap(({ source, dependencies }) =>
    dependencies
      .filter(({ module }) => module.startsWith('.'))
      .map(({ resolved }) => ({
        from: partOf(source),
        to: partOf(resolved),
        description: `${source} imports ${resolved}`,
      })),
  );
}
