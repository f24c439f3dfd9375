/* What the toy engine values, in centipawns. */
#define PAWN_VALUE 100
#define KNIGHT_VALUE 310
#define BISHOP_VALUE 325
#define ROOK_VALUE 500
#define QUEEN_VALUE 950
#define CENTRE 8       /* for each step that a knight or bishop stands from the edges */
#define PAWN_ADVANCE 3 /* times the square of the ranks that a pawn has gained */
#define ROOK_SEVENTH 20
#define KING_SHELTER 12 /* for each step from the centre, while there is much to fear */
#define KING_ACTIVITY 8 /* for each step towards it, in the endgame */
