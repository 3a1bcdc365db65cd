import { Sparkles } from 'lucide-react';
import { isPhone } from '../client/client.ts';
import { useOperation } from '../client/operations.ts';
import { openSettings } from '../frame/navigation.ts';
import { Button } from '../ui/button.tsx';

/** Beside poor results, while they went by words alone. */
export function MeaningOffer() {
  const state = useOperation('meaning.status', {}, { enabled: !isPhone }).data?.state;
  if (state !== 'off' && state !== 'broken') return null;
  return (
    <Button size="small" variant="quiet" icon={Sparkles} onPress={() => openSettings('search')}>
      {state === 'off' ? 'Search by meaning too…' : 'Search by meaning is not working'}
    </Button>
  );
}
