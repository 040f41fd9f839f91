/* Kept until examine.c calls prepare_post. */
#include "../deliver/post.h"
#define prepare_network prepare_post
