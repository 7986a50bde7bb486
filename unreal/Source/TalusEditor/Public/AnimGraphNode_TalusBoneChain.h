#pragma once

#include "AnimGraphNode_SkeletalControlBase.h"
#include "AnimNode_TalusBoneChain.h"
#include "CoreMinimal.h"

#include "AnimGraphNode_TalusBoneChain.generated.h"

/** Swings hair, tails and cloth. */
UCLASS(MinimalAPI)
class UAnimGraphNode_TalusBoneChain : public UAnimGraphNode_SkeletalControlBase
{
	GENERATED_BODY()

public:
	/** What runs in the graph. */
	UPROPERTY(EditAnywhere, Category = "Settings")
	FAnimNode_TalusBoneChain Node;

	virtual FText GetNodeTitle(ENodeTitleType::Type TitleType) const override { return GetControllerDescription(); }

protected:
	virtual FText GetControllerDescription() const override
	{
		return NSLOCTEXT("Talus", "BoneChainNode", "Talus Bone Chain");
	}
	virtual const FAnimNode_SkeletalControlBase* GetNode() const override { return &Node; }
};
