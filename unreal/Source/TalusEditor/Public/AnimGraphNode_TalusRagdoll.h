#pragma once

#include "AnimGraphNode_SkeletalControlBase.h"
#include "AnimNode_TalusRagdoll.h"
#include "CoreMinimal.h"

#include "AnimGraphNode_TalusRagdoll.generated.h"

/** Passes the pose through the mesh's Talus Ragdoll component. */
UCLASS(MinimalAPI)
class UAnimGraphNode_TalusRagdoll : public UAnimGraphNode_SkeletalControlBase
{
	GENERATED_BODY()

public:
	/** What runs in the graph. */
	UPROPERTY(EditAnywhere, Category = "Settings")
	FAnimNode_TalusRagdoll Node;

	virtual FText GetNodeTitle(ENodeTitleType::Type TitleType) const override { return GetControllerDescription(); }

protected:
	virtual FText GetControllerDescription() const override
	{
		return NSLOCTEXT("Talus", "RagdollNode", "Talus Ragdoll");
	}
	virtual const FAnimNode_SkeletalControlBase* GetNode() const override { return &Node; }
};
