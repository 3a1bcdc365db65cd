import { linkToParent } from '../threads/link.ts';
linkToParent({});
