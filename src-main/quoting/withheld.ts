/** Selects the ids of the messages and notes that the user has marked "Never recall this". */
export const WITHHELD = 'SELECT id FROM recall_marks WHERE withheld';
