#include "AnimGraphNode_TalusBoneChain.h"
#include "AnimGraphNode_TalusRagdoll.h"
#include "Modules/ModuleManager.h"

IMPLEMENT_MODULE(FDefaultModuleImpl, TalusEditor)
