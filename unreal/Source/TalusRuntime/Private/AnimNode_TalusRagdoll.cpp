#include "AnimNode_TalusRagdoll.h"

#include "Animation/AnimInstance.h"
#include "Animation/AnimInstanceProxy.h"
#include "Components/SkeletalMeshComponent.h"
#include "ReferenceSkeleton.h"
#include "TalusRagdollComponent.h"

void FAnimNode_TalusRagdoll::PreUpdate(const UAnimInstance* InAnimInstance)
{
	const auto* Component =
		Cast<UTalusRagdollComponent>(UTalusPhysicsComponent::FindFor(InAnimInstance->GetSkelMeshComponent()));
	Ragdoll = Component ? Component->GetRagdoll() : talus::Ragdoll();
}

bool FAnimNode_TalusRagdoll::IsValidToEvaluate(const USkeleton* Skeleton, const FBoneContainer& RequiredBones)
{
	return static_cast<bool>(Ragdoll);
}

void FAnimNode_TalusRagdoll::EvaluateSkeletalControl_AnyThread(
	FComponentSpacePoseContext& Output, TArray<FBoneTransform>& OutBoneTransforms)
{
	const FBoneContainer& Bones = Output.Pose.GetPose().GetBoneContainer();
	const FReferenceSkeleton& Skeleton = Bones.GetReferenceSkeleton();
	const FTransform& Root = Output.AnimInstanceProxy->GetComponentTransform();
	Animation.Reset();
	Poses.Reset();
	for (int32 Bone = 0; Bone < Skeleton.GetNum(); ++Bone)
	{
		// A bone that this level of detail leaves out is in its rest pose. The root never is left out.
		const FCompactPoseBoneIndex Index = Bones.MakeCompactPoseIndex(FMeshPoseBoneIndex(Bone));
		const FTransform Pose = Index.IsValid()
			? Output.Pose.GetComponentSpaceTransform(Index)
			: Skeleton.GetRefBonePose()[Bone] * Animation[Skeleton.GetParentIndex(Bone)];
		Animation.Add(Pose);
		Poses.Add(Talus::ToPose(FTransform(Pose.GetRotation(), Pose.GetLocation() * Root.GetScale3D())));
	}
	// The game thread may have destroyed the ragdoll since this frame began.
	const talus::Status Status = Ragdoll.update(Talus::ToPose(Root), Poses, Poses);
	if (Status.code() == TALUS_STATUS_STALE_HANDLE || !Talus::Succeeded(Status, nullptr))
	{
		return;
	}
	for (int32 Bone = 0; Bone < Skeleton.GetNum(); ++Bone)
	{
		if (const FCompactPoseBoneIndex Index = Bones.MakeCompactPoseIndex(FMeshPoseBoneIndex(Bone)); Index.IsValid())
		{
			const FTransform Pose = Talus::FromPose(Poses[Bone]);
			OutBoneTransforms.Add(FBoneTransform(Index,
				FTransform(Pose.GetRotation(), Pose.GetLocation() / Root.GetScale3D(), Animation[Bone].GetScale3D())));
		}
	}
}
