#include "AnimNode_TalusBoneChain.h"

#include "Animation/AnimInstance.h"
#include "Animation/AnimInstanceProxy.h"
#include "Components/SkeletalMeshComponent.h"
#include "TalusRig.h"

FTalusRig& FAnimNode_TalusBoneChain::GetRig()
{
	if (!Rig.IsValid())
	{
		Rig = MakeShared<FTalusRig>();
	}
	return *Rig;
}

void FAnimNode_TalusBoneChain::InitializeBoneReferences(const FBoneContainer& RequiredBones)
{
	GetRig().Build(Settings, RequiredBones.GetReferenceSkeleton(), [&RequiredBones](int32 Bone) {
		return RequiredBones.MakeCompactPoseIndex(FMeshPoseBoneIndex(Bone)).IsValid();
	});
}

void FAnimNode_TalusBoneChain::PreUpdate(const UAnimInstance* InAnimInstance)
{
	GetRig().Observe(*InAnimInstance->GetSkelMeshComponent());
}

void FAnimNode_TalusBoneChain::ResetDynamics(ETeleportType InTeleportType)
{
	GetRig().Reset(InTeleportType);
}

// A graph may be updated several times between evaluations.
void FAnimNode_TalusBoneChain::UpdateInternal(const FAnimationUpdateContext& Context)
{
	FAnimNode_SkeletalControlBase::UpdateInternal(Context);
	PendingTime += Context.GetDeltaTime();
}

bool FAnimNode_TalusBoneChain::IsValidToEvaluate(const USkeleton* Skeleton, const FBoneContainer& RequiredBones)
{
	return !GetRig().GetBones().IsEmpty();
}

void FAnimNode_TalusBoneChain::EvaluateSkeletalControl_AnyThread(
	FComponentSpacePoseContext& Output, TArray<FBoneTransform>& OutBoneTransforms)
{
	const FBoneContainer& Container = Output.Pose.GetPose().GetBoneContainer();
	const TArray<int32>& Bones = GetRig().GetBones();
	const auto IndexOf = [&](int32 Place) { return Container.MakeCompactPoseIndex(FMeshPoseBoneIndex(Bones[Place])); };
	Transforms.Reset();
	for (int32 Place = 0; Place < Bones.Num(); ++Place)
	{
		Transforms.Add(Output.Pose.GetComponentSpaceTransform(IndexOf(Place)));
	}
	if (GetRig().Update(Output.AnimInstanceProxy->GetComponentTransform(), Wind, PendingTime, Transforms))
	{
		for (int32 Place = 0; Place < Bones.Num(); ++Place)
		{
			OutBoneTransforms.Add(FBoneTransform(IndexOf(Place), Transforms[Place]));
		}
	}
	PendingTime = 0.0f;
}
